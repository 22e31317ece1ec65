package io.felucca.media.decode;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The kinds of picture file that an IMAGE may hold. */
public enum Format {
    PNG,
    JPEG,
    GIF,
    BMP,
    TIFF,
    WEBP,
    PNM;

    /** Judges by the first bytes. */
    static Format of(byte[] bytes) {
        String start = new String(bytes, 0, Math.min(bytes.length, 12), StandardCharsets.ISO_8859_1);
        if (start.startsWith("\211PNG\r\n\032\n")) {
            return PNG;
        } else if (start.startsWith("\377\330\377")) {
            return JPEG;
        } else if (start.startsWith("GIF87a") || start.startsWith("GIF89a")) {
            return GIF;
        } else if (start.startsWith("BM")) {
            return BMP;
        } else if (start.startsWith("II*\0") || start.startsWith("MM\0*")) {
            return TIFF;
        } else if (start.startsWith("RIFF") && start.startsWith("WEBP", 8)) {
            return WEBP;
        } else if (start.matches("(?s)P[1-6][\\s#].*")) {
            return PNM;
        }
        throw new FeluccaException(
                SqlState.BAD_DATA,
                (bytes.length == 0 ? "the image is empty" : "these " + bytes.length + " bytes are not an image")
                        + ". An IMAGE holds a PNG, JPEG, GIF, BMP, TIFF, WebP or PNM file.");
    }

    FeluccaException corrupt(String cause) {
        return corrupt(cause, null);
    }

    FeluccaException corrupt(String cause, @Nullable Throwable source) {
        return new FeluccaException(SqlState.BAD_DATA, "the " + this + " image is corrupt: " + cause, source);
    }

    FeluccaException truncated() {
        return corrupt("it is cut short");
    }
}
