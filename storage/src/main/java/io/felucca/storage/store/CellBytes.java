package io.felucca.storage.store;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.Type;
import io.felucca.storage.row.Row;
import io.felucca.storage.row.SharedHandles;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes of a cell that is stored neither as a number nor as text. Equal cells have equal bytes. */
final class CellBytes {
    private final SharedHandles handles;

    CellBytes(SharedHandles handles) {
        this.handles = handles;
    }

    byte[] encode(Object cell, Type type) {
        return switch (type.kind()) {
            case VARBINARY -> ((Bytes) cell).array();
            case ABSTRACT -> ((Encoded) cell).bytes().array();
            case DECIMAL -> ((BigDecimal) cell).unscaledValue().toByteArray();
            case ARRAY -> encodeArray((List<?>) cell, Objects.requireNonNull(type.element()));
            case VARCHAR -> {
                // UTF-16 units as they are: a charset would replace half of a surrogate pair.
                ByteBuffer units = ByteBuffer.allocate(((String) cell).length() * Character.BYTES);
                units.asCharBuffer().put((String) cell);
                yield units.array();
            }
            default -> ByteBuffer.allocate(Long.BYTES).putLong((Long) cell).array();
        };
    }

    Object decode(byte[] bytes, Type type) {
        return switch (type.kind()) {
            case VARBINARY -> Bytes.wrap(bytes);
            case ABSTRACT -> handles.share(Bytes.wrap(bytes));
            case DECIMAL -> new BigDecimal(new BigInteger(bytes), type.scale());
            case ARRAY -> decodeArray(ByteBuffer.wrap(bytes), Objects.requireNonNull(type.element()));
            case VARCHAR -> ByteBuffer.wrap(bytes).asCharBuffer().toString();
            default -> ByteBuffer.wrap(bytes).getLong();
        };
    }

    /** Each element is its length, which is -1 for NULL, and then its bytes. */
    private byte[] encodeArray(List<?> elements, Type type) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object element : elements) {
            byte[] bytes = element == null ? new byte[0] : encode(Row.toCell(element, type), type);
            out.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(element == null ? -1 : bytes.length)
                    .array());
            out.writeBytes(bytes);
        }
        return out.toByteArray();
    }

    private List<@Nullable Object> decodeArray(ByteBuffer in, Type type) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (in.hasRemaining()) {
            int length = in.getInt();
            if (length < 0) {
                elements.add(null);
            } else {
                byte[] bytes = new byte[length];
                in.get(bytes);
                elements.add(Row.toValue(decode(bytes, type), type));
            }
        }
        return Collections.unmodifiableList(elements);
    }
}
