package io.felucca.sql.codegen;

import io.felucca.api.Type;

/**
 * A SQL value in generated code, as two Java expressions that are cheap, cannot fail, and need no parentheses.
 *
 * @param code a {@code boolean}, {@code long}, {@code double} or object; it means nothing while the value is NULL
 * @param isNull exactly {@link #NEVER} if the value cannot be NULL
 */
record Value(Type type, String code, String isNull) {
    static final String NEVER = "false";

    static Value notNull(Type type, String code) {
        return new Value(type, code, NEVER);
    }

    /** Reads one row of a column. */
    static Value read(Type type, String column, String row, boolean nullable) {
        String slot = column + (type.isPrimitive() ? ".getLong(" + row + ")" : ".objects()[" + row + "]");
        return new Value(type, decode(type, slot), nullable ? column + ".isNull(" + row + ")" : NEVER);
    }

    /** The value in an element of a column's array. */
    static String decode(Type type, String slot) {
        return switch (type.kind()) {
            case BOOLEAN -> "(" + slot + " != 0)";
            case REAL, DOUBLE -> "Double.longBitsToDouble(" + slot + ")";
            default -> type.isPrimitive() ? slot : "((" + javaType(type) + ") " + slot + ")";
        };
    }

    static String javaType(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "boolean";
            case REAL, DOUBLE -> "double";
            case DECIMAL -> "BigDecimal";
            case VARCHAR -> "String";
            case VARBINARY, ARRAY, ABSTRACT -> "Object";
            default -> "long";
        };
    }

    /** What a variable holds in place of NULL. */
    static String placeholder(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "false";
            case REAL, DOUBLE -> "0.0";
            default -> type.isPrimitive() ? "0L" : "null";
        };
    }

    boolean nullable() {
        return !isNull.equals(NEVER);
    }

    /** The same Java value as a SQL value of another type. */
    Value as(Type other) {
        return new Value(other, code, isNull);
    }

    String isTrue() {
        return nullable() ? "(!" + isNull + " && " + code + ")" : code;
    }

    String isFalse() {
        return nullable() ? "(!" + isNull + " && !" + code + ")" : "!" + code;
    }

    /** What a primitive column's array would hold. */
    String encoded() {
        return switch (type.kind()) {
            case BOOLEAN -> "(" + code + " ? 1L : 0L)";
            case REAL, DOUBLE -> "Column.bits(" + code + ")";
            default -> code;
        };
    }

    /** The statement that writes the value to one row of a column. */
    String store(String column, String row) {
        String set = column + (type.isPrimitive() ? ".setLong(" : ".set(") + row + ", " + encoded() + ");";
        return nullable() ? "if (" + isNull + ") " + column + ".setNull(" + row + "); else " + set : set;
    }
}
