package io.felucca.acceptance.video;

import static io.felucca.media.ffmpeg.Ffmpeg.require;

import io.felucca.media.ffmpeg.Ffmpeg;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;

/** Writes video files with FFmpeg's own encoders. The file's extension picks the container. */
record Movie(String codec, int fps, int clockwiseDegrees) {
    static final Movie H264 = new Movie("libopenh264", 10, 0);

    /** A ball that crosses a backdrop. Each seed gives another backdrop, or another path. */
    static List<BufferedImage> scene(int backdrop, int path, int frames, int width, int height) {
        double[] start = new Random(path * 7919L).doubles(5).toArray();
        return IntStream.range(0, frames)
                .mapToObj(frame -> {
                    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
                    Graphics2D pen = image.createGraphics();
                    pen.scale(width / 100.0, height / 100.0);
                    Random random = new Random(backdrop * 104_729L);
                    for (int tile = 0; tile < 25; tile++) {
                        pen.setColor(new Color(random.nextInt(200), random.nextInt(200), random.nextInt(200)));
                        pen.fillRect(tile % 5 * 20, tile / 5 * 20, 20, 20);
                    }
                    pen.setColor(Color.WHITE);
                    int x = (int) (42 + 40 * Math.sin(7 * start[1] + frame * (0.05 + 0.1 * start[2])));
                    int y = (int) (42 + 40 * Math.sin(7 * start[3] + frame * (0.05 + 0.1 * start[4])));
                    pen.fillOval(x, y, 16, 16);
                    return image;
                })
                .toList();
    }

    Path write(Path file, List<BufferedImage> frames) {
        Ffmpeg.load();
        AVFormatContext container = new AVFormatContext(null);
        require(avformat.avformat_alloc_output_context2(container, null, null, file.toString()), "choose a format");
        AVCodecContext encoder = encoder(container, frames.get(0));
        AVStream track = avformat.avformat_new_stream(container, null);
        track.time_base(encoder.time_base()).avg_frame_rate(encoder.framerate());
        avcodec.avcodec_parameters_from_context(track.codecpar(), encoder);
        if (clockwiseDegrees != 0) {
            turn(track.codecpar());
        }
        AVIOContext output = new AVIOContext(null);
        require(avformat.avio_open(output, file.toString(), avformat.AVIO_FLAG_WRITE), "create a file");
        require(avformat.avformat_write_header(container.pb(output), (AVDictionary) null), "write a header");
        AVPacket packet = avcodec.av_packet_alloc();
        for (int i = 0; i <= frames.size(); i++) {
            AVFrame frame = i < frames.size() ? frame(frames.get(i), encoder).pts(i) : new AVFrame(null);
            require(avcodec.avcodec_send_frame(encoder, frame), "encode");
            avutil.av_frame_free(frame);
            while (avcodec.avcodec_receive_packet(encoder, packet) >= 0) {
                avcodec.av_packet_rescale_ts(packet.duration(1), encoder.time_base(), track.time_base());
                require(avformat.av_interleaved_write_frame(container, packet), "write");
            }
        }
        avformat.av_write_trailer(container);
        avformat.avio_close(output);
        avcodec.av_packet_free(packet);
        avcodec.avcodec_free_context(encoder);
        avformat.avformat_free_context(container);
        return file;
    }

    private AVCodecContext encoder(AVFormatContext container, BufferedImage first) {
        AVCodec found = avcodec.avcodec_find_encoder_by_name(codec);
        AVCodecContext encoder = avcodec.avcodec_alloc_context3(found);
        encoder.width(first.getWidth()).height(first.getHeight()).gop_size(12);
        encoder.pix_fmt(codec.equals("mjpeg") ? avutil.AV_PIX_FMT_YUVJ420P : avutil.AV_PIX_FMT_YUV420P);
        encoder.max_b_frames(codec.startsWith("mpeg") ? 2 : 0);
        encoder.bit_rate((long) first.getWidth() * first.getHeight() * fps);
        encoder.time_base().num(1).den(fps);
        encoder.framerate().num(fps).den(1);
        if ((container.oformat().flags() & avformat.AVFMT_GLOBALHEADER) != 0) {
            encoder.flags(avcodec.AV_CODEC_FLAG_GLOBAL_HEADER);
        }
        avutil.av_opt_set(encoder, "deadline", "realtime", avutil.AV_OPT_SEARCH_CHILDREN);
        require(avcodec.avcodec_open2(encoder, found, (AVDictionary) null), "start " + codec);
        return encoder;
    }

    private void turn(AVCodecParameters track) {
        PointerPointer<AVPacketSideData> list = new PointerPointer<AVPacketSideData>(1).put(0, null);
        IntPointer count = new IntPointer(1).put(0);
        AVPacketSideData matrix =
                avcodec.av_packet_side_data_new(list, count, avcodec.AV_PKT_DATA_DISPLAYMATRIX, 9L * Integer.BYTES, 0);
        // As a phone writes it.
        int cos = (int) Math.round(Math.cos(Math.toRadians(clockwiseDegrees))) << 16;
        int sin = (int) Math.round(Math.sin(Math.toRadians(clockwiseDegrees))) << 16;
        new IntPointer(matrix.data()).put(new int[] {cos, sin, 0, -sin, cos, 0, 0, 0, 1 << 30}, 0, 9);
        track.coded_side_data(matrix).nb_coded_side_data(1);
    }

    /** BT.601, over the range that the encoder takes. */
    private static AVFrame frame(BufferedImage image, AVCodecContext encoder) {
        int width = image.getWidth();
        int height = image.getHeight();
        AVFrame frame = avutil.av_frame_alloc().width(width).height(height).format(encoder.pix_fmt());
        require(avutil.av_frame_get_buffer(frame, 0), "allocate");
        boolean full = encoder.pix_fmt() == avutil.AV_PIX_FMT_YUVJ420P;
        int luma = frame.linesize(0);
        int chroma = frame.linesize(1);
        byte[][] planes = {new byte[luma * height], new byte[chroma * height / 2], new byte[chroma * height / 2]};
        int[] rgb = image.getRGB(0, 0, width, height, null, 0, width);
        for (int at = 0; at < rgb.length; at++) {
            int red = (rgb[at] >> 16) & 0xFF;
            int blue = rgb[at] & 0xFF;
            double y = 0.299 * red + 0.587 * ((rgb[at] >> 8) & 0xFF) + 0.114 * blue;
            int half = at / width / 2 * chroma + at % width / 2;
            planes[0][at / width * luma + at % width] = (byte) Math.round(full ? y : 16 + y * 219 / 255);
            planes[1][half] = (byte) Math.round(128 + (blue - y) / 1.772 * (full ? 0.99 : 224.0 / 255));
            planes[2][half] = (byte) Math.round(128 + (red - y) / 1.402 * (full ? 0.99 : 224.0 / 255));
        }
        for (int i = 0; i < planes.length; i++) {
            frame.data(i).put(planes[i], 0, planes[i].length);
        }
        return frame;
    }
}
