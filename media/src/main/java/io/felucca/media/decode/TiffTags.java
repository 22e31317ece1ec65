package io.felucca.media.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The first directory of a TIFF file. A JPEG's EXIF block has the same form. */
final class TiffTags {
    static final int ORIENTATION = 274;
    static final int PREDICTOR = 317;

    private static final int WIDTH = 256;
    private static final int HEIGHT = 257;
    private static final int BITS_PER_SAMPLE = 258;
    private static final int DIFFERENCES = 2;
    private static final int SHORT = 3;
    private static final int ENTRY_BYTES = 12;

    private final ByteBuffer data;

    TiffTags(ByteBuffer data) {
        this.data = data.order(data.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    }

    int width() {
        return number(WIDTH);
    }

    int height() {
        return number(HEIGHT);
    }

    /** Damaged metadata does not spoil a picture: it is then taken as upright. */
    int orientation() {
        try {
            int orientation = number(ORIENTATION);
            return orientation >= 1 && orientation <= 8 ? orientation : Header.UPRIGHT;
        } catch (IndexOutOfBoundsException e) {
            return Header.UPRIGHT;
        }
    }

    /** Whether samples of 16 bits are stored as differences from their neighbours, which the JDK cannot undo. */
    boolean hasWideDifferences() {
        return number(PREDICTOR) == DIFFERENCES && number(BITS_PER_SAMPLE) == 16;
    }

    /** A copy of the file in which a tag, if it is there, has its default of 1. */
    byte[] withDefault(int tag) {
        ByteBuffer copy = ByteBuffer.allocate(data.limit());
        copy.order(data.order()).put(0, data, 0, data.limit());
        int entry = find(tag);
        if (entry >= 0) {
            copy.putChar(entry + 2, (char) SHORT).putInt(entry + 4, 1).putChar(entry + 8, (char) 1);
        }
        return copy.array();
    }

    /** A tag's first value, or 0. Up to four bytes of values lie in the entry itself, and more lie where it points. */
    private int number(int tag) {
        int entry = find(tag);
        if (entry < 0) {
            return 0;
        } else if (data.getChar(entry + 2) != SHORT) {
            return data.getInt(entry + 8);
        }
        return data.getChar(data.getInt(entry + 4) > 2 ? data.getInt(entry + 8) : entry + 8);
    }

    private int find(int tag) {
        int directory = data.getInt(4);
        for (int i = 0; i < data.getChar(directory); i++) {
            int entry = directory + 2 + i * ENTRY_BYTES;
            if (data.getChar(entry) == tag) {
                return entry;
            }
        }
        return -1;
    }
}
