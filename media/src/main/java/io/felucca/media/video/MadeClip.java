package io.felucca.media.video;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.media.decode.Header;
import io.felucca.media.ffmpeg.Mp4Writer;
import io.felucca.media.image.Cache;
import io.felucca.media.image.Images;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A video that began as images. It stands for their MP4 file, which is written only if somebody reads it. */
final class MadeClip implements Encoded.Deferred {
    /** The time of an image that has none. Such images come last. */
    static final long NO_TIME = Long.MAX_VALUE;

    /** How long a frame shows when no times say. */
    private static final long DEFAULT_MILLIS = 100;

    private static final long LONGEST_MILLIS = 86_400_000;

    /** FFmpeg begins with a box of four brands and an empty free box. */
    private static final int OPENING_BYTES = 40;

    private final List<Encoded> images;
    private final long[] durations;
    private final Screen screen;
    private final long footprint;
    private final Cache.Slot<Bytes> file = Cache.PIXELS.slot(Bytes::length);

    record Shot(long time, Encoded image) {
        Header header() {
            return Images.header(image);
        }
    }

    MadeClip(Collection<Shot> unordered, long footprint) {
        List<Shot> shots =
                unordered.stream().sorted(Comparator.comparingLong(Shot::time)).toList();
        this.images = shots.stream().map(Shot::image).toList();
        this.durations = durations(shots.stream().mapToLong(Shot::time).toArray());
        this.screen = Screen.holding(shots.stream()
                .map(Shot::header)
                .max(Comparator.comparingLong(Header::pixels))
                .orElseThrow());
        this.footprint = footprint;
    }

    /** Frames with one time share the gap to the next. Those with no next one show for the median of the others. */
    private static long[] durations(long[] times) {
        long[] durations = new long[times.length];
        int known = 0;
        for (int next = 1; next < times.length && times[next] != NO_TIME; next++) {
            long gap = Math.min(times[next] - times[known], LONGEST_MILLIS);
            for (; gap > 0 && known < next; known++) {
                durations[known] = Math.max(1, gap / (next - known));
                gap = Math.max(1, gap - durations[known]);
            }
        }
        long usual = Arrays.stream(durations, 0, known)
                .sorted()
                .skip(Math.max(0, known - 1) / 2)
                .findFirst()
                .orElse(DEFAULT_MILLIS);
        Arrays.fill(durations, known, times.length, usual);
        return durations;
    }

    VideoHeader header() {
        return new VideoHeader(
                screen.width(), screen.height(), Arrays.stream(durations).sum(), images.size());
    }

    @Override
    public Bytes bytes() {
        return file.get(() -> {
            try (Mp4Writer writer = Mp4Writer.open(screen.width(), screen.height())) {
                for (int i = 0; i < images.size(); i++) {
                    writer.add(screen.show(Images.pixels(images.get(i))), durations[i]);
                }
                return Bytes.wrap(withHash(writer.finish()));
            }
        });
    }

    /** Two brands make way for the hash, in the free box, so that nothing after it moves. */
    private byte[] withHash(byte[] mp4) {
        ByteBuffer opening = ByteBuffer.wrap(mp4, 0, OPENING_BYTES);
        opening.putInt(24).put(letters("ftypisom")).putInt(512).put(letters("isomavc1"));
        opening.putInt(16).put(letters("free" + HASH_TAG)).putInt(hash());
        return mp4;
    }

    private static byte[] letters(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    /** H.264 never takes much more than the raw samples, which are half as many again as the pixels. */
    @Override
    public long lengthAtMost() {
        return 4096 + images.size() * (2L * (screen.width() + 16) * (screen.height() + 16) + 256);
    }

    @Override
    public long footprint() {
        return footprint;
    }

    @Override
    public int hash() {
        return 31 * images.hashCode() + Arrays.hashCode(durations);
    }

    @Override
    public boolean isSame(Encoded.Deferred other) {
        return other instanceof MadeClip that
                ? Arrays.equals(durations, that.durations) && images.equals(that.images)
                : bytes().equals(other.bytes());
    }
}
