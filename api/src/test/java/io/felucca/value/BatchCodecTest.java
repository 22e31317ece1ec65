package io.felucca.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.felucca.api.Batch;
import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.api.FeluccaException;
import io.felucca.api.Op;
import io.felucca.api.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
    @Test
    void everyKindOfValueAndNullComesBack() throws IOException {
        List<Type> types = List.of(
                Type.BOOLEAN,
                Type.DOUBLE,
                Type.TIMESTAMP,
                Type.decimal(38, 2),
                Type.varchar(9),
                Type.VARCHAR,
                Type.VARBINARY,
                Type.named("IMAGE"),
                Type.arrayOf(Type.arrayOf(Type.INTEGER)));
        List<Object> values = List.of(
                true,
                Double.NaN,
                Instant.ofEpochMilli(-5),
                new BigDecimal("-123456789012345678901234567890.10"),
                "Støa",
                "half " + (char) 0xD83D,
                Bytes.wrap(new byte[] {1, -1}),
                new Encoded(Bytes.wrap(new byte[] {7})),
                Arrays.asList(Arrays.asList(1L, null), null, List.of()));
        Batch batch = new Batch(types, 10);
        batch.setSize(2);
        for (int i = 0; i < types.size(); i++) {
            batch.column(i).setNull(0);
            batch.column(i).set(1, values.get(i));
        }

        Batch copy = read(write(batch));

        assertThat(copy.types()).isEqualTo(types);
        assertThat(copy.size()).isEqualTo(2);
        assertThat(copy.hasOps()).isFalse();
        for (int i = 0; i < types.size(); i++) {
            assertThat(copy.column(i).get(0)).isNull();
            assertThat(copy.column(i).get(1)).isEqualTo(values.get(i));
        }
    }

    @Test
    void changesKeepTheirOpsTimesAndSteps() throws IOException {
        Batch batch = new Batch(List.of(Type.BIGINT), 0);
        for (int i = 0; i < 10_000; i++) {
            int row = batch.addChange(i % 3 == 0 ? Op.DELETE : Op.UPDATE, -i, i / 2);
            batch.column(0).setLong(row, Long.MAX_VALUE - i);
        }

        Batch copy = read(write(batch));

        assertThat(copy.column(0).longs())
                .isEqualTo(Arrays.copyOf(batch.column(0).longs(), 10_000));
        assertThat(copy.ops()).isEqualTo(Arrays.copyOf(batch.ops(), 10_000));
        assertThat(copy.times()).isEqualTo(Arrays.copyOf(batch.times(), 10_000));
        assertThat(copy.steps()).isEqualTo(Arrays.copyOf(batch.steps(), 10_000));
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        byte[] bytes = write(new Batch(List.of(Type.INTEGER), 0));
        bytes[0]++;
        assertThatThrownBy(() -> read(bytes))
                .isInstanceOf(FeluccaException.class)
                .hasMessageContaining("format 2");
    }

    private static byte[] write(Batch batch) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BatchCodec.write(batch, new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    private static Batch read(byte[] bytes) throws IOException {
        return BatchCodec.read(new DataInputStream(new ByteArrayInputStream(bytes)));
    }
}
