package io.felucca.sql.finite;

import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.session.Relation;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes tables of one shape, with few distinct values and many NULLs. */
final class RandomTables {
    static final List<Field> FIELDS = List.of(
            new Field("id", Type.INTEGER, false),
            new Field("k", Type.INTEGER, true),
            new Field("n", Type.BIGINT, true),
            new Field("d", Type.DOUBLE, true),
            new Field("m", Type.decimal(8, 2), true),
            new Field("s", Type.varchar(10), true),
            new Field("f", Type.BOOLEAN, true),
            new Field("ts", Type.TIMESTAMP, true),
            new Field("dt", Type.DATE, true));

    private static final List<String> WORDS = List.of("", "a", "ab", "Ab", "abc", "b c", " b", "b ", "a%", "ba_");

    private RandomTables() {}

    /** Its primary key is {@code id}, and it has an index on {@code k}. */
    static Relation relation(String name) {
        return new Relation(
                Relation.PUBLIC,
                name,
                Relation.Kind.TABLE,
                FIELDS,
                List.of(0),
                List.of(new Relation.Index(name + "_k", List.of(1), false)));
    }

    static List<List<Object>> rows(int count, Random random) {
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            List<Object> row = Arrays.asList(
                    id,
                    (long) random.nextInt(6 + count / 4),
                    random.nextInt(12) - 4L,
                    (random.nextInt(33) - 12) / 4.0,
                    BigDecimal.valueOf(25L * (random.nextInt(33) - 12), 2),
                    WORDS.get(random.nextInt(WORDS.size())),
                    random.nextBoolean(),
                    Instant.parse("2023-12-30T22:00:00Z").plusMillis(random.nextInt(40) * 20_000_250L),
                    LocalDate.of(2023, 12, 1).plusDays(random.nextInt(100)));
            for (int i = 1; i < row.size(); i++) {
                row.set(i, random.nextInt(6) == 0 ? null : row.get(i));
            }
            rows.add(row);
        }
        return rows;
    }
}
