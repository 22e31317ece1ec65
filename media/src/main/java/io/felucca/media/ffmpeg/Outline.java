package io.felucca.media.ffmpeg;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The length that a file's outermost structure gives it. FFmpeg reads a file that is cut short as if it were whole. */
final class Outline {
    private static final int MATROSKA = 0x1A45DFA3;
    private static final int MATROSKA_SEGMENT = 0x18538067;

    private Outline() {}

    /** Whether an AVI, MP4, QuickTime, Ogg, Matroska or WebM file ends before it says that it does. */
    static boolean isCutShort(Storage file) {
        try {
            ByteBuffer start = read(file, 0);
            if (letters(start, 0).equals("RIFF")) {
                int length = Integer.reverseBytes(start.getInt(4));
                return length != -1 && Integer.toUnsignedLong(length) > file.size();
            } else if (letters(start, 4).equals("ftyp")) {
                return endOfBoxes(file) > file.size();
            } else if (letters(start, 0).equals("OggS")) {
                return endOfPages(file) > file.size();
            }
            return start.getInt(0) == MATROSKA && endOfSegment(file) > file.size();
        } catch (IOException e) {
            throw Storage.unreadable(e);
        }
    }

    /** Some phones append data of their own to the last box, so only the boxes of the media count. */
    private static long endOfBoxes(Storage file) throws IOException {
        long at = 0;
        while (at >= 0 && at < file.size()) {
            ByteBuffer box = read(file, at);
            long length = box.getInt(0) == 1 ? box.getLong(8) : Integer.toUnsignedLong(box.getInt(0));
            if (length < 8 || (length > file.size() - at && !letters(box, 4).matches("mdat|moov|moof"))) {
                break;
            }
            at += length;
        }
        return at;
    }

    /** A page has 27 bytes of header, of which the last counts its segments, and then a byte for the length of each. */
    private static long endOfPages(Storage file) throws IOException {
        long at = 0;
        while (at < file.size()) {
            byte[] page = new byte[27 + 255];
            file.read(at, page, page.length);
            if (!letters(ByteBuffer.wrap(page), 0).equals("OggS")) {
                break;
            }
            at += 27;
            for (int segment = 0; segment < (page[26] & 0xff); segment++) {
                at += 1 + (page[27 + segment] & 0xff);
            }
        }
        return at;
    }

    /** An element has four bytes of name and then a length, whose leading zeros count its further bytes. */
    private static long endOfSegment(Storage file) throws IOException {
        long at = 0;
        for (int name : new int[] {MATROSKA, MATROSKA_SEGMENT}) {
            ByteBuffer element = read(file, at);
            int width = Long.numberOfLeadingZeros(element.getLong(4)) + 1;
            if (element.getInt(0) != name || width > Long.BYTES) {
                return 0;
            }
            long unknown = (1L << (7 * width)) - 1;
            long length = (element.getLong(4) >>> (Long.SIZE - 8 * width)) & unknown;
            if (length == unknown) {
                return 0;
            }
            at += 4 + width + length;
        }
        return at;
    }

    private static ByteBuffer read(Storage file, long at) throws IOException {
        byte[] bytes = new byte[16];
        file.read(at, bytes, bytes.length);
        return ByteBuffer.wrap(bytes);
    }

    private static String letters(ByteBuffer bytes, int at) {
        byte[] letters = new byte[4];
        bytes.get(at, letters);
        return new String(letters, StandardCharsets.ISO_8859_1);
    }
}
