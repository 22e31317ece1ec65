package io.felucca.media.decode;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The first directory of a TIFF file. A JPEG's EXIF block has the same form. */
final class TiffTags {
    private static final int WIDTH = 256;
    private static final int HEIGHT = 257;
    private static final int ORIENTATION = 274;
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

    private int number(int tag) {
        int directory = data.getInt(4);
        for (int i = 0; i < data.getChar(directory); i++) {
            int entry = directory + 2 + i * ENTRY_BYTES;
            if (data.getChar(entry) == tag) {
                return data.getChar(entry + 2) == SHORT ? data.getChar(entry + 8) : data.getInt(entry + 8);
            }
        }
        return 0;
    }
}
