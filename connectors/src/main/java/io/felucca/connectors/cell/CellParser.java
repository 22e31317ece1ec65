package io.felucca.connectors.cell;

import io.felucca.api.Column;
import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.connectors.cell.Spelling.Mark;
import io.felucca.value.Conversions;
import io.felucca.value.Texts;
import io.felucca.value.Timestamps;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one column that is not text. The commonest spellings take a {@link Shortcuts shortcut}. */
public final class CellParser {
    private static final Set<String> NULLS = Set.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N");

    private final Type type;
    private final Spelling spelling;
    private final boolean pointIsDecimal;
    private final boolean utc;

    public CellParser(Type type, Spelling spelling) {
        this.type = type;
        this.spelling = spelling;
        this.pointIsDecimal = spelling.decimalMark() == Mark.POINT || spelling.decimalMark() == Mark.LIKELY_POINT;
        this.utc = spelling.zone().normalized().equals(ZoneOffset.UTC);
    }

    /** Refuses a column whose type has no spelling in a text file. */
    public static void requireReadable(Field field) {
        if (field.type().isVector()) {
            return;
        }
        switch (field.type().kind()) {
            case VARBINARY, ARRAY, ABSTRACT, INTERVAL_MONTHS, INTERVAL_MILLIS ->
                throw new FeluccaException(
                        SqlState.UNSUPPORTED,
                        "column " + field.name() + ": reading " + field.type() + " from a CSV file is not supported."
                                + " Declare it as VARCHAR, and convert it in the query.");
            default -> {}
        }
    }

    /** Whether the text is one of the usual words for a missing value. */
    public static boolean meansNull(String text) {
        return text.length() <= 4 && NULLS.contains(text);
    }

    /** Takes off white space, the no-break kind included. */
    static String trim(String text) {
        return text.replace((char) 0xA0, ' ').strip();
    }

    /** Stores the value that the characters from {@code start} up to {@code end} spell. */
    public void store(char[] text, int start, int end, Column column, int row) {
        long value = switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> Shortcuts.whole(text, start, end);
            case DOUBLE -> pointIsDecimal ? Shortcuts.decimal(text, start, end) : Shortcuts.NONE;
            case TIMESTAMP -> timestamp(text, start, end);
            default -> Shortcuts.NONE;
        };
        if (value != Shortcuts.NONE) {
            column.setLong(row, Conversions.inRange(value, type));
        } else {
            column.set(row, parse(trim(new String(text, start, end - start))));
        }
    }

    private long timestamp(char[] text, int start, int end) {
        long millis =
                spelling.epochUnit() == TimeUnit.MILLISECONDS ? Shortcuts.whole(text, start, end) : Shortcuts.NONE;
        if (millis == Shortcuts.NONE) {
            millis = Shortcuts.isoTimestamp(text, start, end, utc);
        }
        return millis >= Timestamps.MIN && millis <= Timestamps.MAX ? millis : Shortcuts.NONE;
    }

    private @Nullable Object parse(String text) {
        if (text.isEmpty() || meansNull(text) || (!type.isFloatingPoint() && text.equalsIgnoreCase("NaN"))) {
            return null;
        }
        Object value = switch (type.kind()) {
            case BOOLEAN -> flag(text);
            case ABSTRACT -> text;
            case TINYINT, SMALLINT, INTEGER, BIGINT -> whole(text);
            case DATE ->
                Dates.parse(text.matches("\\d{8}") ? hyphenate(text) : text).date(spelling.dateOrder());
            case TIME -> Dates.time(text);
            case TIMESTAMP ->
                Numerals.fits(text, Mark.POINT)
                        ? epoch(text)
                        : Dates.parse(text).instant(spelling);
            default -> Numerals.plain(text, spelling.decimalMark());
        };
        return Conversions.assign(value, type);
    }

    private static String hyphenate(String date) {
        return date.substring(0, 4) + "-" + date.substring(4, 6) + "-" + date.substring(6);
    }

    private static Object flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "t", "y", "yes" -> true;
            case "f", "n", "no" -> false;
            default -> text;
        };
    }

    /** In a column of whole numbers, {@code 1.000} is as likely a thousand as a one. */
    private Object whole(String text) {
        Mark mark = spelling.decimalMark();
        String plain = Numerals.plain(text, mark == Mark.LIKELY_POINT ? null : mark);
        Object rounded = Conversions.assign(plain, type);
        if (new BigDecimal(plain).compareTo(BigDecimal.valueOf((Long) rounded)) != 0) {
            throw new FeluccaException(
                    SqlState.BAD_CAST,
                    Texts.quote(text) + " is not a whole number, as " + type + " needs. Declare the column as DOUBLE.");
        }
        return rounded;
    }

    private Long epoch(String text) {
        TimeUnit unit = spelling.epochUnit();
        String fix = " Say what it counts since 1970, as in time_unit = 'seconds', 'milliseconds' or 'microseconds'.";
        if (unit == null) {
            throw new FeluccaException(
                    SqlState.BAD_DATETIME, Texts.quote(text) + " would be in early 1970 as milliseconds." + fix);
        }
        BigDecimal millis = new BigDecimal(Numerals.plain(text, spelling.decimalMark()))
                .multiply(BigDecimal.valueOf(unit.toNanos(1), 6));
        if (millis.compareTo(BigDecimal.valueOf(Timestamps.MIN)) < 0
                || millis.compareTo(BigDecimal.valueOf(Timestamps.MAX)) > 0) {
            throw new FeluccaException(
                    SqlState.OUT_OF_RANGE, Texts.quote(text) + " is outside the years 1 to 9999." + fix);
        }
        return millis.setScale(0, RoundingMode.FLOOR).longValue();
    }
}
