package io.felucca.media;

import static io.felucca.media.ffmpeg.Ffmpeg.require;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.media.audio.AudioType;
import io.felucca.media.ffmpeg.Ffmpeg;
import io.felucca.spi.Environment;
import io.felucca.spi.ScalarFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.jspecify.annotations.Nullable;

/** Makes sound files with the JDK's writer and FFmpeg's encoders. A sound is a function of time, in seconds. */
final class Recordings {
    private Recordings() {}

    static DoubleUnaryOperator sine(double hertz, double amplitude) {
        return time -> amplitude * Math.sin(2 * Math.PI * hertz * time);
    }

    /** Eight notes a second, each with an overtone, the same for the same seed. */
    static DoubleUnaryOperator tune(int seed, double amplitude) {
        double[] notes = new Random(seed * 7919L).doubles(61, 200, 1500).toArray();
        return time -> {
            double angle = 2 * Math.PI * notes[(int) (time * 8) % notes.length] * time;
            return amplitude * Math.abs(Math.sin(8 * Math.PI * time)) * (Math.sin(angle) + Math.sin(2 * angle) / 2);
        };
    }

    static byte[] wav(int rate, double seconds, DoubleUnaryOperator... channels) {
        return file(
                AudioFileFormat.Type.WAVE, new AudioFormat(rate, 16, channels.length, true, false), seconds, channels);
    }

    static byte[] file(AudioFileFormat.Type type, AudioFormat format, double seconds, DoubleUnaryOperator... channels) {
        int rate = (int) format.getSampleRate();
        int frames = (int) Math.round(rate * seconds);
        ByteBuffer data = ByteBuffer.allocate(4 * frames * channels.length).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < frames * channels.length; i++) {
            int frame = i / channels.length;
            data.putInt((int) (0x1p31 * channels[i % channels.length].applyAsDouble((double) frame / rate)));
        }
        AudioInputStream source = new AudioInputStream(
                new ByteArrayInputStream(data.array()),
                new AudioFormat(rate, 32, channels.length, true, false),
                frames);
        if (format.getEncoding().toString().endsWith("LAW")) {
            source = AudioSystem.getAudioInputStream(new AudioFormat(rate, 16, channels.length, true, false), source);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            AudioSystem.write(
                    new AudioInputStream(AudioSystem.getAudioInputStream(format, source), format, frames), type, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** A stereo file at 48 kHz, in the container that its name implies. The second channel is at half the level. */
    static byte[] compressed(Path file, String encoder, double seconds, DoubleUnaryOperator sound) throws IOException {
        Ffmpeg.load();
        AVFormatContext format = new AVFormatContext(null);
        require(avformat.avformat_alloc_output_context2(format, null, null, file.toString()), "choose a format");
        AVCodec codec = avcodec.avcodec_find_encoder_by_name(encoder);
        AVCodecContext context = avcodec.avcodec_alloc_context3(codec);
        boolean planar = !encoder.matches("flac|libopus");
        context.sample_rate(48_000).bit_rate(128_000).strict_std_compliance(avcodec.FF_COMPLIANCE_EXPERIMENTAL);
        context.sample_fmt(planar ? avutil.AV_SAMPLE_FMT_FLTP : avutil.AV_SAMPLE_FMT_S16);
        context.flags(avcodec.AV_CODEC_FLAG_GLOBAL_HEADER).time_base().num(1).den(48_000);
        avutil.av_channel_layout_default(context.ch_layout(), 2);
        require(avcodec.avcodec_open2(context, codec, (AVDictionary) null), "open " + encoder);
        AVStream stream = avformat.avformat_new_stream(format, null).time_base(context.time_base());
        avcodec.avcodec_parameters_from_context(stream.codecpar(), context);
        AVIOContext output = new AVIOContext(null);
        require(avformat.avio_open(output, file.toString(), avformat.AVIO_FLAG_WRITE), "create " + file);
        require(avformat.avformat_write_header(format.pb(output), (AVDictionary) null), "write a header");
        int frames = (int) (48_000 * seconds);
        for (int at = 0; at < frames; at += context.frame_size()) {
            AVFrame frame = avutil.av_frame_alloc();
            frame.format(context.sample_fmt()).ch_layout(context.ch_layout()).pts(at);
            avutil.av_frame_get_buffer(frame.nb_samples(Math.min(context.frame_size(), frames - at)), 0);
            for (int i = 0; i < 2 * frame.nb_samples(); i++) {
                int index = i / 2;
                double sample = sound.applyAsDouble((at + index) / 48_000.0) / (1 + i % 2);
                if (planar) {
                    frame.data(i % 2).putFloat(4L * index, (float) sample);
                } else {
                    frame.data(0).putShort(2L * i, (short) (32_767 * sample));
                }
            }
            encode(context, frame, format);
            avutil.av_frame_free(frame);
        }
        encode(context, null, format);
        avformat.av_write_trailer(format);
        avformat.avio_close(output);
        avformat.avformat_free_context(format);
        avcodec.avcodec_free_context(context);
        return Files.readAllBytes(file);
    }

    private static void encode(AVCodecContext context, @Nullable AVFrame frame, AVFormatContext format) {
        require(avcodec.avcodec_send_frame(context, frame), "encode");
        AVPacket packet = avcodec.av_packet_alloc();
        while (avcodec.avcodec_receive_packet(context, packet) == 0) {
            avcodec.av_packet_rescale_ts(
                    packet, context.time_base(), format.streams(0).time_base());
            require(avformat.av_interleaved_write_frame(format, packet), "write");
        }
        avcodec.av_packet_free(packet);
    }

    static Encoded audio(byte[] bytes) {
        Encoded value = new Encoded(Bytes.wrap(bytes));
        new AudioType().check(value, Pictures.ENVIRONMENT);
        return value;
    }

    static double measure(String name, Object... arguments) {
        return (Double) call(name, Pictures.ENVIRONMENT, arguments);
    }

    /** Calls the overload for AUDIO. */
    static Object call(String name, Environment environment, Object... arguments) {
        ScalarFunction overload = (ScalarFunction) new MediaPlugin()
                .functions().stream()
                        .filter(function -> function.name().equals(name)
                                && function.parameter(0).name().equals("AUDIO"))
                        .findFirst()
                        .orElseThrow();
        return Objects.requireNonNull(overload.call(arguments, environment));
    }
}
