package io.felucca.media.sound;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.ffmpeg.Codec;
import io.felucca.media.ffmpeg.Container;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/** The sound of any file that FFmpeg reads. */
final class CompressedSamples implements Samples {
    /** Cover art is never wanted. */
    private static final long MOST_PIXELS = 1;

    /** MP3 files often have a tag or half a frame at either end. */
    private static final int FORGIVEN_IN_MP3 = 2;

    /** An MP3 file's stated length includes the encoder's delay and padding. */
    private static final int MP3_PADDING = 3000;

    private final Container container;
    private final Codec codec;
    private final boolean mp3;

    /** The length that the file's header gives, or 0. */
    private final double statedSeconds;

    private int rate;
    private int channels;
    private long decoded;
    private boolean ended;
    private float[] pending = {};
    private int taken;

    private CompressedSamples(Container container, AVStream track) {
        this.container = container;
        this.mp3 = container.format().equals("mp3");
        boolean stated = container.format().matches("mp3|flac|aiff|au") && !container.isLengthGuessed();
        this.statedSeconds = stated ? Math.max(0, track.duration()) * avutil.av_q2d(track.time_base()) : 0;
        this.codec = new Codec(track.codecpar(), MOST_PIXELS);
    }

    static Samples open(byte[] bytes) {
        return start(Container.open(bytes, MOST_PIXELS));
    }

    static Samples open(Path file) {
        return start(Container.open(file, MOST_PIXELS));
    }

    /** Only a decoded frame gives the true rate and channels. */
    private static Samples start(Container container) {
        CompressedSamples samples = null;
        try {
            AVStream track = container.select(avutil.AVMEDIA_TYPE_AUDIO);
            if (track == null) {
                throw new FeluccaException(SqlState.BAD_DATA, "this is not audio: the file has no sound track");
            }
            samples = new CompressedSamples(container, track);
            if (!samples.advance()) {
                throw Sounds.empty();
            }
            return samples;
        } catch (RuntimeException e) {
            if (samples != null) {
                samples.close();
            }
            container.close();
            throw e;
        }
    }

    @Override
    public int rate() {
        return rate;
    }

    @Override
    public int channels() {
        return channels;
    }

    @Override
    public float[] read(int frames) {
        int wanted = frames * channels;
        float[] samples = new float[Math.min(wanted, 1 << 14)];
        int count = 0;
        while (count < wanted && (taken < pending.length || advance())) {
            if (count == samples.length) {
                samples = Arrays.copyOf(samples, (int) Math.min(wanted, 2L * count));
            }
            int length = Math.min(samples.length - count, pending.length - taken);
            System.arraycopy(pending, taken, samples, count, length);
            taken += length;
            count += length;
        }
        return count == samples.length ? samples : Arrays.copyOf(samples, count);
    }

    /** Decodes one more frame, if there is one. */
    private boolean advance() {
        AVFrame frame = next();
        if (codec.failures() > (mp3 ? FORGIVEN_IN_MP3 : 0)) {
            throw bad("part of it is corrupt or cut short");
        } else if (frame == null) {
            checkWhole();
            return false;
        }
        if (rate == 0) {
            rate = frame.sample_rate();
            channels = frame.ch_layout().nb_channels();
            Samples.checkLayout(rate, channels);
        } else if (rate != frame.sample_rate() || channels != frame.ch_layout().nb_channels()) {
            throw bad("its sample rate or its number of channels changes");
        }
        pending = interleave(frame);
        taken = 0;
        decoded += frame.nb_samples();
        return true;
    }

    private @Nullable AVFrame next() {
        AVFrame frame = codec.receive();
        while (frame == null && !ended) {
            AVPacket packet = container.next();
            ended = packet == null;
            codec.send(packet);
            frame = codec.receive();
        }
        return frame;
    }

    private void checkWhole() {
        String damage = container.damage();
        if (damage != null) {
            throw bad(damage);
        } else if (decoded + (mp3 ? MP3_PADDING : 1) < statedSeconds * rate) {
            throw bad("the file is cut short");
        }
    }

    private float[] interleave(AVFrame frame) {
        Coding coding = switch (avutil.av_get_packed_sample_fmt(frame.format())) {
            case avutil.AV_SAMPLE_FMT_U8 -> Coding.UNSIGNED_8;
            case avutil.AV_SAMPLE_FMT_S16 -> Coding.SIGNED_16;
            case avutil.AV_SAMPLE_FMT_S32 -> Coding.SIGNED_32;
            case avutil.AV_SAMPLE_FMT_FLT -> Coding.FLOAT_32;
            case avutil.AV_SAMPLE_FMT_DBL -> Coding.FLOAT_64;
            default -> throw bad("its sample format is not supported");
        };
        float[] samples = new float[frame.nb_samples() * channels];
        int planes = avutil.av_sample_fmt_is_planar(frame.format()) != 0 ? channels : 1;
        byte[] bytes = new byte[samples.length / planes * coding.bytes()];
        for (int plane = 0; plane < planes; plane++) {
            frame.extended_data(plane).get(bytes);
            ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
            for (int at = plane; at < samples.length; at += planes) {
                samples[at] = coding.get(data);
            }
        }
        return samples;
    }

    private static FeluccaException bad(String cause) {
        return new FeluccaException(SqlState.BAD_DATA, "the audio cannot be read: " + cause);
    }

    @Override
    public void close() {
        codec.close();
        container.close();
    }
}
