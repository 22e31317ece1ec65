package io.felucca.media.onnx;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads the fields of a protocol buffer by their numbers, from bytes that cannot be trusted. Nothing is copied. */
final class Fields {
    private static final int NUMBER = 0;
    private static final int EIGHT_BYTES = 1;
    private static final int COUNTED = 2;
    private static final int FOUR_BYTES = 5;
    private static final int MOST_REPEATS = 1_000_000;

    private final ByteBuffer message;

    Fields(ByteBuffer message) {
        this.message = message;
    }

    static FeluccaException corrupt(String why) {
        return new FeluccaException(SqlState.BAD_DATA, "this is not a sound ONNX file: " + why);
    }

    int length() {
        return message.remaining();
    }

    boolean has(int field) {
        return size(field) > 0;
    }

    /** The bytes of all of a field's values. */
    long size(int field) {
        long[] size = {0};
        each(field, value -> size[0] += value.remaining());
        return size[0];
    }

    List<Fields> messages(int field) {
        List<Fields> messages = new ArrayList<>();
        each(field, value -> add(messages, new Fields(value)));
        return messages;
    }

    /** An empty message if there is none. */
    Fields message(int field) {
        List<Fields> all = messages(field);
        if (all.size() > 1) {
            throw corrupt("a part of it is given twice");
        }
        return all.isEmpty() ? new Fields(ByteBuffer.allocate(0)) : all.get(0);
    }

    List<String> texts(int field) {
        return messages(field).stream().map(Fields::asText).toList();
    }

    String text(int field) {
        return message(field).asText();
    }

    private String asText() {
        return StandardCharsets.UTF_8.decode(message.duplicate()).toString();
    }

    /** Whole numbers, packed or not. */
    List<Long> numbers(int field) {
        List<Long> numbers = new ArrayList<>();
        each(field, value -> {
            while (value.hasRemaining()) {
                add(numbers, varint(value));
            }
        });
        return numbers;
    }

    /** How many whole numbers a field has. */
    long count(int field) {
        long[] count = {0};
        each(field, value -> {
            for (; value.hasRemaining(); count[0]++) {
                varint(value);
            }
        });
        return count[0];
    }

    /** 0 if there is none. */
    long number(int field) {
        List<Long> all = numbers(field);
        return all.isEmpty() ? 0 : all.get(all.size() - 1);
    }

    private static <T> void add(List<T> list, T value) {
        if (list.size() == MOST_REPEATS) {
            throw corrupt("it has a list of over a million parts");
        }
        list.add(value);
    }

    private void each(int field, Consumer<ByteBuffer> action) {
        ByteBuffer rest = message.duplicate();
        while (rest.hasRemaining()) {
            long tag = varint(rest);
            int wire = (int) (tag & 7);
            long length = switch (wire) {
                case NUMBER -> lengthOfVarint(rest);
                case EIGHT_BYTES -> 8;
                case COUNTED -> varint(rest);
                case FOUR_BYTES -> 4;
                default -> -1;
            };
            if (length < 0 || length > rest.remaining() || tag >>> 3 == 0) {
                throw unreadable();
            } else if (tag >>> 3 == field) {
                action.accept(rest.slice(rest.position(), (int) length));
            }
            rest.position(rest.position() + (int) length);
        }
    }

    private static int lengthOfVarint(ByteBuffer bytes) {
        ByteBuffer ahead = bytes.duplicate();
        varint(ahead);
        return ahead.position() - bytes.position();
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && bytes.hasRemaining(); shift += 7) {
            byte next = bytes.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw unreadable();
    }

    private static FeluccaException unreadable() {
        return corrupt("it is cut short, or in another format");
    }
}
