package io.felucca.media.sound;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The ways in which a WAV file stores each sample by itself. */
enum Coding {
    UNSIGNED_8(1, 1),
    SIGNED_16(1, 2),
    SIGNED_24(1, 3),
    SIGNED_32(1, 4),
    FLOAT_32(3, 4),
    FLOAT_64(3, 8);

    private final int tag;
    private final int bytes;

    Coding(int tag, int bytes) {
        this.tag = tag;
        this.bytes = bytes;
    }

    /** The coding with this format tag and size, or null if there is none. */
    static @Nullable Coding of(int tag, int bytes) {
        for (Coding coding : values()) {
            if (coding.tag == tag && coding.bytes == bytes) {
                return coding;
            }
        }
        return null;
    }

    int tag() {
        return tag;
    }

    int bytes() {
        return bytes;
    }

    /** Takes one sample from a little-endian buffer. */
    float get(ByteBuffer data) {
        return switch (this) {
            case UNSIGNED_8 -> ((data.get() & 0xff) - 128) / 0x1p7f;
            case SIGNED_16 -> data.getShort() / 0x1p15f;
            case SIGNED_24 -> (data.getChar() | data.get() << 16) / 0x1p23f;
            case SIGNED_32 -> data.getInt() / 0x1p31f;
            case FLOAT_32 -> data.getFloat();
            case FLOAT_64 -> (float) data.getDouble();
        };
    }

    /** Adds one sample to a little-endian buffer. An integer that would pass full scale stops there. */
    void put(ByteBuffer data, float sample) {
        switch (this) {
            case UNSIGNED_8 -> data.put((byte) (level(sample) + 128));
            case SIGNED_16 -> data.putShort((short) level(sample));
            case SIGNED_24 -> data.putShort((short) level(sample)).put((byte) (level(sample) >> 16));
            case SIGNED_32 -> data.putInt(level(sample));
            case FLOAT_32 -> data.putFloat(sample);
            case FLOAT_64 -> data.putDouble(sample);
        }
    }

    private int level(float sample) {
        long scale = 1L << (8 * bytes - 1);
        return (int) Math.max(-scale, Math.min(scale - 1, Math.round((double) sample * scale)));
    }
}
