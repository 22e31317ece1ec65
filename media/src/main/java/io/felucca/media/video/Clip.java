package io.felucca.media.video;

import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.media.image.Images;
import io.felucca.spi.AggregateFunction;
import io.felucca.spi.Environment;
import io.felucca.value.Footprint;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code CLIP(image [, time])}: a group's images as a video, in the order of their times. */
record Clip(long maxPixels) implements AggregateFunction {
    @Override
    public String name() {
        return "CLIP";
    }

    @Override
    public List<Type> parameters() {
        return List.of(Images.TYPE, Type.TIMESTAMP);
    }

    @Override
    public Type result() {
        return VideoType.TYPE;
    }

    @Override
    public boolean timed() {
        return true;
    }

    @Override
    public boolean acceptsNull(int position) {
        return position == 1;
    }

    @Override
    public boolean retracts() {
        return true;
    }

    @Override
    public Optional<String> method(Environment environment) {
        return Optional.of("H.264 in MP4, encoded when it is read");
    }

    @Override
    public AggregateFunction under(Environment environment) {
        return new Clip(environment.maxImagePixels());
    }

    @Override
    public State start() {
        return new Shots(maxPixels);
    }

    private static final class Shots implements State {
        private final Deque<MadeClip.Shot> shots = new ArrayDeque<>();
        private final long maxPixels;
        private long bytes;

        Shots(long maxPixels) {
            this.maxPixels = maxPixels;
        }

        @Override
        public void add(Object[] arguments) {
            MadeClip.Shot shot = shot(arguments);
            Images.checkSize(shot.header().width(), shot.header().height(), maxPixels);
            shots.add(shot);
            bytes += Footprint.of(shot.image());
        }

        @Override
        public void retract(Object[] arguments) {
            MadeClip.Shot shot = shot(arguments);
            for (var held = shots.iterator(); held.hasNext(); ) {
                MadeClip.Shot other = held.next();
                if (other.equals(shot)) {
                    held.remove();
                    bytes -= Footprint.of(other.image());
                    return;
                }
            }
        }

        @Override
        public @Nullable Object result() {
            return shots.isEmpty() ? null : new Encoded(new MadeClip(shots, bytes()));
        }

        @Override
        public long bytes() {
            return 64 + 32L * shots.size() + bytes;
        }

        private static MadeClip.Shot shot(Object[] arguments) {
            long time = arguments[1] instanceof Instant instant ? instant.toEpochMilli() : MadeClip.NO_TIME;
            return new MadeClip.Shot(time, (Encoded) arguments[0]);
        }
    }
}
