package io.felucca.value;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import io.felucca.api.Column;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Writes a batch as bytes, column by column, and reads it back. The bytes describe themselves.
 *
 * <pre>
 * batch   version, flags, rows, width, (type, column)..., [ops], [times], [steps]
 * column  primitive: has-NULLs, [a byte for each row], eight little-endian bytes for each row
 *         any other: for each row, is-present and then the value; an ARRAY is its length and a column
 * </pre>
 */
public final class BatchCodec {
    private static final int VERSION = 1;
    private static final int OPS = 1;
    private static final int TIMES = 2;
    private static final int STEPS = 4;
    private static final int LONGS_AT_ONCE = 4096;

    private BatchCodec() {}

    /** Writes the rows in use, with their ops, times and steps if the batch has them. */
    public static void write(Batch batch, DataOutput out) throws IOException {
        int size = batch.size();
        int flags = (batch.hasOps() ? OPS : 0) | (batch.hasTimes() ? TIMES : 0) | (batch.hasSteps() ? STEPS : 0);
        out.writeByte(VERSION);
        out.writeByte(flags);
        out.writeInt(size);
        out.writeInt(batch.width());
        for (int i = 0; i < batch.width(); i++) {
            writeType(batch.column(i).type(), out);
            writeColumn(batch.column(i), size, out);
        }
        if ((flags & OPS) != 0) {
            out.write(batch.ops(), 0, size);
        }
        if ((flags & TIMES) != 0) {
            writeLongs(batch.times(), size, out);
        }
        if ((flags & STEPS) != 0) {
            writeLongs(batch.steps(), size, out);
        }
    }

    /**
     * Reads one batch.
     *
     * @throws FeluccaException if a newer release wrote it
     */
    public static Batch read(DataInput in) throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new FeluccaException(
                    SqlState.UNSUPPORTED,
                    "these rows are stored in format " + version + ", and this release reads format " + VERSION);
        }
        int flags = in.readUnsignedByte();
        int size = readCount(in);
        Column[] columns = new Column[readCount(in)];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = readColumn(readType(in), size, in);
        }
        byte[] ops = new byte[(flags & OPS) != 0 ? size : 0];
        in.readFully(ops);
        long[] times = readLongs((flags & TIMES) != 0 ? size : 0, in);
        long[] steps = readLongs((flags & STEPS) != 0 ? size : 0, in);
        return new Batch(columns, size, ops, times, steps);
    }

    public static void writeType(Type type, DataOutput out) throws IOException {
        out.writeUTF(type.kind().name());
        out.writeInt(type.precision());
        out.writeInt(type.scale());
        out.writeUTF(type.name());
        if (type.kind() == Type.Kind.ARRAY) {
            writeType(Objects.requireNonNull(type.element()), out);
        }
    }

    public static Type readType(DataInput in) throws IOException {
        Type.Kind kind;
        try {
            kind = Type.Kind.valueOf(in.readUTF());
        } catch (IllegalArgumentException e) {
            throw new IOException("the stored rows are damaged: a type is unknown", e);
        }
        int precision = in.readInt();
        int scale = in.readInt();
        String name = in.readUTF();
        return new Type(kind, precision, scale, kind == Type.Kind.ARRAY ? readType(in) : null, name);
    }

    private static void writeColumn(Column column, int size, DataOutput out) throws IOException {
        if (!column.isPrimitive()) {
            for (int row = 0; row < size; row++) {
                Object value = column.objects()[row];
                out.writeBoolean(value != null);
                if (value != null) {
                    writeObject(value, column.type(), out);
                }
            }
            return;
        }
        boolean[] nulls = column.nulls();
        out.writeBoolean(nulls != null);
        if (nulls != null) {
            byte[] mask = new byte[size];
            for (int row = 0; row < size; row++) {
                mask[row] = (byte) (nulls[row] ? 1 : 0);
            }
            out.write(mask);
        }
        writeLongs(column.longs(), size, out);
    }

    private static Column readColumn(Type type, int size, DataInput in) throws IOException {
        if (!type.isPrimitive()) {
            Column column = new Column(type, size);
            for (int row = 0; row < size; row++) {
                column.set(row, in.readBoolean() ? readObject(type, in) : null);
            }
            return column;
        }
        byte[] mask = new byte[in.readBoolean() ? size : 0];
        in.readFully(mask);
        Column column = new Column(type, readLongs(size, in));
        for (int row = 0; row < mask.length; row++) {
            if (mask[row] != 0) {
                column.setNull(row);
            }
        }
        return column;
    }

    private static void writeObject(Object value, Type type, DataOutput out) throws IOException {
        switch (type.kind()) {
            case VARCHAR -> writeText((String) value, out);
            case DECIMAL -> writeBytes(((BigDecimal) value).unscaledValue().toByteArray(), out);
            case VARBINARY -> writeBytes(((Bytes) value).array(), out);
            case ABSTRACT -> writeBytes(((Encoded) value).bytes().array(), out);
            default -> {
                List<?> list = (List<?>) value;
                Column elements = new Column(Objects.requireNonNull(type.element()), list.size());
                for (int i = 0; i < list.size(); i++) {
                    elements.set(i, list.get(i));
                }
                out.writeInt(list.size());
                writeColumn(elements, list.size(), out);
            }
        }
    }

    private static Object readObject(Type type, DataInput in) throws IOException {
        return switch (type.kind()) {
            case VARCHAR -> readText(in);
            case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), type.scale());
            case VARBINARY -> Bytes.wrap(readBytes(in));
            case ABSTRACT -> new Encoded(Bytes.wrap(readBytes(in)));
            default -> {
                int size = readCount(in);
                Column elements = readColumn(Objects.requireNonNull(type.element()), size, in);
                List<Object> list = new ArrayList<>(size);
                for (int i = 0; i < size; i++) {
                    list.add(elements.get(i));
                }
                yield Collections.unmodifiableList(list);
            }
        };
    }

    /** UTF-8 cannot hold half a surrogate pair, which a Java string can; text with surrogates goes as its chars. */
    private static void writeText(String text, DataOutput out) throws IOException {
        boolean surrogates = false;
        for (int i = 0; i < text.length(); i++) {
            surrogates |= Character.isSurrogate(text.charAt(i));
        }
        out.writeBoolean(surrogates);
        if (surrogates) {
            out.writeInt(text.length());
            out.writeChars(text);
        } else {
            writeBytes(text.getBytes(StandardCharsets.UTF_8), out);
        }
    }

    private static String readText(DataInput in) throws IOException {
        if (!in.readBoolean()) {
            return new String(readBytes(in), StandardCharsets.UTF_8);
        }
        char[] chars = new char[readCount(in)];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = in.readChar();
        }
        return new String(chars);
    }

    private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[readCount(in)];
        in.readFully(bytes);
        return bytes;
    }

    private static void writeLongs(long[] values, int size, DataOutput out) throws IOException {
        byte[] bytes = new byte[Math.min(size, LONGS_AT_ONCE) * Long.BYTES];
        for (int from = 0; from < size; from += LONGS_AT_ONCE) {
            int count = Math.min(size - from, LONGS_AT_ONCE);
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(values, from, count);
            out.write(bytes, 0, count * Long.BYTES);
        }
    }

    private static long[] readLongs(int size, DataInput in) throws IOException {
        long[] values = new long[size];
        byte[] bytes = new byte[Math.min(size, LONGS_AT_ONCE) * Long.BYTES];
        for (int from = 0; from < size; from += LONGS_AT_ONCE) {
            int count = Math.min(size - from, LONGS_AT_ONCE);
            in.readFully(bytes, 0, count * Long.BYTES);
            ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(values, from, count);
        }
        return values;
    }

    private static int readCount(DataInput in) throws IOException {
        int count = in.readInt();
        if (count < 0) {
            throw new IOException("the stored rows are damaged: a length is negative");
        }
        return count;
    }
}
