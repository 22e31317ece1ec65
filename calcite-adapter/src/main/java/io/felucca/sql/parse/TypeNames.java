package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.sql.catalog.Suggestions;
import io.felucca.sql.types.Types;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads the name of a type, in a column's definition or a CAST. */
final class TypeNames {
    private static final Type ANY_DECIMAL = Type.decimal(Types.MAX_DIGITS, 0);

    /** What DECIMAL means with no precision: room for fractions, which the standard's scale of 0 would round away. */
    private static final Type PLAIN_DECIMAL = Type.decimal(Types.MAX_DIGITS, 10);

    private static final int REAL_BITS = 24;
    private static final Set<String> MEDIA = Keywords.words("IMAGE AUDIO VIDEO");
    private static final Set<String> UNSUPPORTED =
            Keywords.words("MAP ROW MULTISET UUID JSON JSONB XML GEOMETRY VARIANT INTERVAL ENUM DECFLOAT");
    private static final Map<String, Type> SPELLINGS = new HashMap<>();

    static {
        spell(Type.BOOLEAN, "BOOLEAN BOOL BIT");
        spell(Type.TINYINT, "TINYINT");
        spell(Type.SMALLINT, "SMALLINT INT2");
        spell(Type.INTEGER, "INTEGER INT INT4");
        spell(Type.BIGINT, "BIGINT INT8 LONG");
        spell(Type.REAL, "REAL FLOAT4");
        spell(Type.DOUBLE, "DOUBLE FLOAT FLOAT8");
        spell(ANY_DECIMAL, "DECIMAL DEC NUMERIC NUMBER");
        spell(Type.VARCHAR, "VARCHAR CHAR CHARACTER NCHAR NVARCHAR VARCHAR2 LONGVARCHAR TEXT STRING CLOB NCLOB");
        spell(Type.VARBINARY, "VARBINARY BINARY LONGVARBINARY BLOB BYTES BYTEA");
        spell(Type.VECTOR, "VECTOR");
        spell(Type.DATE, "DATE");
        spell(Type.TIME, "TIME");
        spell(Type.TIMESTAMP, "TIMESTAMP DATETIME TIMESTAMPTZ");
    }

    private TypeNames() {}

    private static void spell(Type type, String spellings) {
        Keywords.words(spellings).forEach(spelling -> SPELLINGS.put(spelling, type));
    }

    /** Whether a name is taken, by a type of SQL or by one that the language keeps for media. */
    static boolean isBuiltIn(String name) {
        String word = name.toUpperCase(Locale.ROOT);
        return SPELLINGS.containsKey(word) || MEDIA.contains(word) || word.equals("INTERVAL");
    }

    static Type read(Tokens tokens) {
        Type type;
        if (tokens.accept("ARRAY", "<")) {
            type = Type.arrayOf(read(tokens));
            tokens.expect(">");
        } else {
            type = scalar(tokens);
        }
        for (int levels = 0; tokens.sees("ARRAY") || tokens.sees("[", "]"); levels++) {
            if (levels == 8) {
                throw tokens.position().error(SqlState.OVER_LIMIT, "arrays can nest at most 8 levels deep");
            }
            tokens.skipTo(tokens.index() + (tokens.sees("ARRAY") ? 1 : 2));
            type = Type.arrayOf(type);
        }
        tokens.refuse("the type MULTISET", "MULTISET");
        tokens.refuse("an UNSIGNED type", "UNSIGNED");
        return type;
    }

    private static Type scalar(Tokens tokens) {
        if (!tokens.peek().isWord() || Keywords.isReserved(tokens.peek())) {
            throw tokens.expected("a type, such as INT, VARCHAR or INT ARRAY");
        }
        String word = Keywords.upper(tokens.peek());
        Type type = SPELLINGS.get(word);
        if (type == null) {
            return pluginType(tokens, word);
        }
        tokens.next();
        return switch (type.kind()) {
            case DOUBLE -> floatingPoint(tokens);
            case DECIMAL -> decimal(tokens);
            case VARCHAR -> Type.varchar(length(tokens));
            case VARBINARY -> Type.varbinary(length(tokens));
            case TIME, TIMESTAMP -> time(tokens, type);
            case ABSTRACT -> Type.vector(size(tokens, "a length", 1, Integer.MAX_VALUE, Type.UNLIMITED));
            default -> type;
        };
    }

    private static Type pluginType(Tokens tokens, String word) {
        if (tokens.pluginTypes().contains(word)) {
            tokens.next();
            return Type.named(word);
        } else if (MEDIA.contains(word)) {
            throw tokens.position()
                    .error(SqlState.UNSUPPORTED, "the type " + word + " needs felucca-media on the class path");
        } else if (UNSUPPORTED.contains(word)) {
            throw tokens.unsupported("the type " + word);
        }
        Set<String> known = new TreeSet<>(SPELLINGS.keySet());
        known.addAll(tokens.pluginTypes());
        throw tokens.position()
                .error(
                        SqlState.NOT_FOUND,
                        "there is no type " + tokens.peek().text() + "." + Suggestions.didYouMean(word, known));
    }

    private static Type floatingPoint(Tokens tokens) {
        tokens.accept("PRECISION");
        return size(tokens, "a precision in bits", 1, 53, 53) <= REAL_BITS ? Type.REAL : Type.DOUBLE;
    }

    private static Type decimal(Tokens tokens) {
        if (!tokens.accept("(")) {
            return PLAIN_DECIMAL;
        }
        int precision = between(tokens, "the precision of a DECIMAL", 1, Types.MAX_DIGITS);
        int scale = tokens.accept(",") ? between(tokens, "the scale of this DECIMAL", 0, precision) : 0;
        tokens.expect(")");
        return Type.decimal(precision, scale);
    }

    private static int length(Tokens tokens) {
        if (!tokens.accept("VARYING")) {
            tokens.accept("LARGE", "OBJECT");
        }
        return tokens.accept("(", "MAX", ")")
                ? Type.UNLIMITED
                : size(tokens, "a length", 1, Integer.MAX_VALUE, Type.UNLIMITED);
    }

    /** Times are kept in milliseconds and UTC, whatever precision and zone are declared. */
    private static Type time(Tokens tokens, Type type) {
        size(tokens, "a precision", 0, 9, 3);
        if (type.equals(Type.TIME)) {
            tokens.refuse("TIME WITH TIME ZONE", "WITH", "TIME");
        }
        if (tokens.accept("WITH", "LOCAL") || tokens.accept("WITHOUT")) {
            tokens.expect("TIME", "ZONE");
        } else {
            tokens.accept("WITH", "TIME", "ZONE");
        }
        return type;
    }

    private static int size(Tokens tokens, String what, int least, int most, int otherwise) {
        if (!tokens.accept("(")) {
            return otherwise;
        }
        int size = between(tokens, what, least, most);
        tokens.expect(")");
        return size;
    }

    private static int between(Tokens tokens, String what, int least, int most) {
        Position position = tokens.position();
        long value = tokens.integer(what);
        if (value < least || value > most) {
            throw position.error(SqlState.BAD_SQL, what + " must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }
}
