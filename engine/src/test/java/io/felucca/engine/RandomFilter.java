package io.felucca.engine;

import io.felucca.api.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random condition as SQL, and as a plain test of a row that gives TRUE, FALSE or null. */
record RandomFilter(String sql, Function<Object[], Boolean> test) {
    static final String COLUMNS = "k INT, big BIGINT, d DOUBLE, r REAL, m DECIMAL(6, 2), t VARCHAR(8), at_ TIMESTAMP";
    static final List<Type> TYPES = List.of(
            Type.INTEGER, Type.BIGINT, Type.DOUBLE, Type.REAL, Type.decimal(6, 2), Type.varchar(8), Type.TIMESTAMP);

    private static final List<String> NAMES = List.of("k", "big", "d", "r", "m", "t", "at_");
    private static final List<String> OPERATORS = List.of("=", "=", "=", "<", "<=", ">", ">=", "<>");
    private static final List<Double> ODD_DOUBLES =
            List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.0);

    private record Constant(String sql, Object value) {}

    /** A value for each of {@link #COLUMNS}. */
    static Object[] row(Random random) {
        return IntStream.range(0, NAMES.size())
                .mapToObj(column -> random.nextInt(12) == 0 ? null : value(column, random))
                .toArray();
    }

    static RandomFilter next(Random random) {
        return junction("AND", false, 1 + random.nextInt(3), () -> term(random));
    }

    private static Object value(int column, Random random) {
        long small = random.nextInt(40) - 10L;
        return switch (column) {
            case 0 -> small;
            case 1 -> small < -8 ? Long.MIN_VALUE + 10 + small : small > 27 ? Long.MAX_VALUE - 29 + small : small;
            case 2, 3 -> small > 25 ? ODD_DOUBLES.get((int) small - 26) : Double.valueOf(small / 2.0);
            case 4 -> BigDecimal.valueOf(small * 50, 2);
            case 5 -> "s" + small;
            default -> Instant.ofEpochSecond(10 + small);
        };
    }

    private static Constant constant(int column, Random random) {
        Object value = value(column, random);
        if (value instanceof String text) {
            return new Constant("'" + text + "'", text);
        } else if (value instanceof Instant time) {
            String text = "'1970-01-01 00:00:%02d'".formatted(time.getEpochSecond());
            return new Constant(random.nextBoolean() ? text : "TIMESTAMP " + text, time);
        } else if (random.nextInt(20) == 0) {
            return new Constant("NULL", null);
        } else if (value instanceof Double real && !Double.isFinite(real)) {
            return new Constant("CAST('" + real + "' AS DOUBLE)", real);
        }
        BigDecimal number = new BigDecimal(value.toString());
        boolean small = number.abs().intValue() < 100 && number.precision() < 10;
        if (small && random.nextInt(5) == 0) {
            number = number.add(new BigDecimal("0.125"));
        }
        return new Constant(number.toPlainString() + (small && random.nextInt(6) == 0 ? "E0" : ""), number);
    }

    private static RandomFilter term(Random random) {
        int column = random.nextInt(NAMES.size());
        return switch (random.nextInt(10)) {
            case 0 -> among(column, random);
            case 1 -> between(column, constant(column, random), constant(column, random));
            case 2 -> junction("OR", true, 2, () -> comparison(column, random));
            case 3 -> junction("OR", true, 2, () -> next(random));
            case 4 -> negation(comparison(column, random));
            default -> comparison(column, random);
        };
    }

    private static RandomFilter among(int column, Random random) {
        List<Constant> members = Stream.generate(() -> constant(column, random))
                .filter(member ->
                        !member.sql().startsWith("'1970") && !member.sql().endsWith("E0"))
                .limit(1 + random.nextInt(14))
                .toList();
        String list = members.stream().map(Constant::sql).collect(Collectors.joining(", "));
        List<RandomFilter> equalities =
                members.stream().map(member -> comparison(column, "=", member)).toList();
        return new RandomFilter(
                NAMES.get(column) + " IN (" + list + ")",
                of("OR", true, equalities).test());
    }

    private static RandomFilter between(int column, Constant low, Constant high) {
        RandomFilter both = of("AND", false, List.of(comparison(column, ">=", low), comparison(column, "<=", high)));
        return new RandomFilter(NAMES.get(column) + " BETWEEN " + low.sql() + " AND " + high.sql(), both.test());
    }

    private static RandomFilter negation(RandomFilter inner) {
        return new RandomFilter("NOT (" + inner.sql() + ")", row -> {
            Boolean truth = inner.test().apply(row);
            return truth == null ? null : !truth;
        });
    }

    private static RandomFilter comparison(int column, Random random) {
        String operator = OPERATORS.get(random.nextInt(OPERATORS.size()));
        Constant constant = constant(column, random);
        RandomFilter filter = comparison(column, operator, constant);
        if (operator.equals("<>") || random.nextInt(5) > 0) {
            return filter;
        }
        String mirrored = operator.contains("<") ? operator.replace('<', '>') : operator.replace('>', '<');
        return new RandomFilter(constant.sql() + " " + mirrored + " " + NAMES.get(column), filter.test());
    }

    private static RandomFilter comparison(int column, String operator, Constant constant) {
        IntPredicate holds = order -> operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        return new RandomFilter(
                NAMES.get(column) + " " + operator + " " + constant.sql(),
                row -> (row[column] == null || constant.value() == null)
                        ? null
                        : holds.test(compare(row[column], constant.value())));
    }

    private static int compare(Object a, Object b) {
        if (a instanceof String text) {
            return text.compareTo((String) b);
        } else if (a instanceof Instant time) {
            return time.compareTo((Instant) b);
        } else if (a instanceof Double || b instanceof Double) {
            return Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue());
        }
        return new BigDecimal(a.toString()).compareTo((BigDecimal) b);
    }

    private static RandomFilter junction(String word, boolean decisive, int count, Supplier<RandomFilter> parts) {
        return of(word, decisive, Stream.generate(parts).limit(count).toList());
    }

    private static RandomFilter of(String word, boolean decisive, List<RandomFilter> parts) {
        String sql = parts.stream().map(RandomFilter::sql).collect(Collectors.joining(" " + word + " ", "(", ")"));
        return new RandomFilter(sql, row -> {
            List<Boolean> truths = new ArrayList<>();
            parts.forEach(part -> truths.add(part.test().apply(row)));
            if (truths.contains(decisive)) {
                return decisive;
            }
            return truths.contains(null) ? null : !decisive;
        });
    }
}
