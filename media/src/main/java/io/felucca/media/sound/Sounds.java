package io.felucca.media.sound;

import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.media.image.Cache;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens sound of any format, which is told by its content and never by its name. */
public final class Sounds {
    /** The decoded form of a compressed sound is cached up to this size: about 48 seconds of a CD. */
    private static final int MOST_CACHED_SAMPLES = 4 << 20;

    private static final byte[] TOO_LONG = {};

    private static final Encoded.Derivation<Cache.Slot<byte[]>> DECODED = value -> Cache.PIXELS.slot(wav -> wav.length);

    private Sounds() {}

    public static Samples open(Encoded value) {
        byte[] bytes = value.bytes().array();
        if (bytes.length == 0) {
            throw empty();
        }
        Samples plain = plain(bytes);
        if (plain == null) {
            plain = plain(value.get(DECODED).get(() -> decode(bytes)));
        }
        return plain != null ? plain : CompressedSamples.open(bytes);
    }

    /** Opens a file of any size, whose path has been resolved. */
    static Samples open(Path file) {
        try {
            if (!Files.isRegularFile(file)) {
                throw new FeluccaException(SqlState.IO, "there is no such file");
            }
            long size = Files.size(file);
            if (size == 0) {
                throw empty();
            }
            InputStream input = new BufferedInputStream(Files.newInputStream(file));
            Samples plain = null;
            try {
                plain = WavReader.open(input, size);
            } finally {
                if (plain == null) {
                    input.close();
                }
            }
            return plain != null ? plain : CompressedSamples.open(file);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static @Nullable Samples plain(byte[] bytes) {
        try {
            return WavReader.open(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static byte[] decode(byte[] compressed) {
        try (Samples samples = CompressedSamples.open(compressed)) {
            float[] all = samples.read(MOST_CACHED_SAMPLES / samples.channels());
            return samples.read(1).length > 0
                    ? TOO_LONG
                    : Wav.write(all, samples.rate(), samples.channels(), Coding.FLOAT_32);
        }
    }

    /** The failure of a value or file that has no samples. */
    static FeluccaException empty() {
        return new FeluccaException(SqlState.BAD_DATA, "the audio is empty");
    }

    static FeluccaException unreadable(IOException e) {
        String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        return new FeluccaException(SqlState.IO, "the file cannot be read: " + cause, e);
    }
}
