package io.felucca.media.ffmpeg;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;
import org.bytedeco.ffmpeg.global.swscale;
import org.bytedeco.javacpp.Loader;

/** Loads FFmpeg's libraries, and translates to and from their conventions. */
public final class Ffmpeg {
    private static volatile boolean loaded;

    private Ffmpeg() {}

    /** Call this before any other use of FFmpeg. A {@link Container} does so itself. */
    public static void load() {
        if (!loaded) {
            loadOnce();
        }
    }

    private static synchronized void loadOnce() {
        if (loaded) {
            return;
        }
        try {
            Loader.load(avformat.class);
            Loader.load(swscale.class);
            avutil.av_log_set_level(avutil.AV_LOG_QUIET);
            avformat.avformat_network_init();
            loaded = true;
        } catch (LinkageError | RuntimeException e) {
            throw new FeluccaException(
                    SqlState.RESOURCES,
                    "this needs FFmpeg, which could not be loaded: " + e.getMessage() + ". It is unpacked into"
                            + " ~/.javacpp (org.bytedeco.javacpp.cachedir), which must have room and allow programs to"
                            + " run.",
                    e);
        }
    }

    /** What a negative result means. */
    public static String describe(int code) {
        byte[] text = new byte[256];
        avutil.av_strerror(code, text, text.length);
        int length = 0;
        while (text[length] != 0) {
            length++;
        }
        return new String(text, 0, length, StandardCharsets.UTF_8);
    }

    /** Passes on a result that is not negative, for a call that no input should be able to fail. */
    public static int require(int code, String action) {
        if (code < 0) {
            throw new FeluccaException(SqlState.RESOURCES, "FFmpeg could not " + action + ": " + describe(code));
        }
        return code;
    }

    /** Options in FFmpeg's form, which the caller frees. */
    static AVDictionary dictionary(Map<String, String> options) {
        AVDictionary dictionary = new AVDictionary(null);
        options.forEach((key, value) -> avutil.av_dict_set(dictionary, key, value, 0));
        return dictionary;
    }
}
