package io.felucca.media.sink;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a media file's extension from its first bytes. */
final class Extensions {
    private record Kind(Pattern start, String extension) {
        Kind(String start, String extension) {
            this(Pattern.compile(start, Pattern.DOTALL), extension);
        }
    }

    /** The first that fits counts. */
    private static final List<Kind> KINDS = List.of(
            new Kind("\\x89PNG", "png"),
            new Kind("\\xFF\\xD8\\xFF", "jpg"),
            new Kind("GIF8", "gif"),
            new Kind("BM", "bmp"),
            new Kind("II\\*\\x00|MM\\x00\\*", "tif"),
            new Kind("RIFF....WEBP", "webp"),
            new Kind("P[14][\\s#]", "pbm"),
            new Kind("P[25][\\s#]", "pgm"),
            new Kind("P[36][\\s#]", "ppm"),
            new Kind("(RIFF|RIFX|RF64)....WAVE", "wav"),
            new Kind("RIFF....AVI", "avi"),
            new Kind("fLaC", "flac"),
            new Kind("OggS.*OpusHead", "opus"),
            new Kind("OggS.*theora", "ogv"),
            new Kind("OggS", "ogg"),
            new Kind("FORM....AIF", "aiff"),
            new Kind("\\.snd", "au"),
            new Kind("caff", "caf"),
            new Kind("#!AMR", "amr"),
            new Kind("....ftypM4A", "m4a"),
            new Kind("....ftyp3g", "3gp"),
            new Kind("....(ftypqt|moov|mdat|wide)", "mov"),
            new Kind("....ftyp", "mp4"),
            new Kind("\\x1AE\\xDF\\xA3.{0,40}webm", "webm"),
            new Kind("\\x1AE\\xDF\\xA3", "mkv"),
            new Kind("FLV", "flv"),
            new Kind("0&\\xB2u", "wmv"),
            new Kind("YUV4MPEG2", "y4m"),
            new Kind("\\x00\\x00\\x01[\\xBA\\xB3]", "mpg"),
            new Kind("\\x00{2,3}\\x01[\\x67\\x27\\x09]", "h264"),
            new Kind("G.{187}G", "ts"),
            new Kind("\\xFF[\\xF0\\xF1\\xF8\\xF9]", "aac"),
            new Kind("ID3|\\xFF[\\xE2-\\xFF]", "mp3"));

    private static final int START_BYTES = 200;

    private Extensions() {}

    /** The extension, which is {@code bin} for a file of no known kind. */
    static String of(byte[] file, boolean audio) {
        String start = new String(file, 0, Math.min(file.length, START_BYTES), StandardCharsets.ISO_8859_1);
        String extension = KINDS.stream()
                .filter(kind -> kind.start().matcher(start).lookingAt())
                .map(Kind::extension)
                .findFirst()
                .orElse("bin");
        return audio && extension.equals("mp4") ? "m4a" : extension;
    }
}
