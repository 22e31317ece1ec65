package io.felucca.media.onnx;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** A message in the wire format of Protocol Buffers, written field by field. */
final class Message {
    private static final int VARINT = 0;
    private static final int DELIMITED = 2;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Message put(int field, long number) {
        varint((field << 3) | VARINT);
        varint(number);
        return this;
    }

    Message put(int field, byte[] bytes) {
        varint((field << 3) | DELIMITED);
        varint(bytes.length);
        out.writeBytes(bytes);
        return this;
    }

    Message put(int field, String text) {
        return put(field, text.getBytes(StandardCharsets.UTF_8));
    }

    Message put(int field, Message inner) {
        return put(field, inner.bytes());
    }

    byte[] bytes() {
        return out.toByteArray();
    }

    private void varint(long number) {
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.write((int) (rest & 0x7F) | 0x80);
        }
        out.write((int) rest);
    }
}
