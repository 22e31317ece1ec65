package io.felucca.sql.parse;

import io.felucca.api.SqlState;
import io.felucca.sql.grammar.GrammarConstants;
import io.felucca.value.Texts;

/** Reads {@code CREATE FUNCTION} and {@code CREATE TYPE}. */
final class ClassDeclarations {
    private final Tokens tokens;

    ClassDeclarations(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether one of them follows CREATE. */
    boolean comesNext() {
        return tokens.sees("FUNCTION") || tokens.sees("TYPE") || tokens.sees("OR", "REPLACE", "FUNCTION");
    }

    Statement read() {
        boolean replace = tokens.accept("OR", "REPLACE");
        boolean function = tokens.next().is("FUNCTION");
        boolean ifNotExists = !replace && tokens.accept("IF", "NOT", "EXISTS");
        return function ? function(replace, ifNotExists) : type(ifNotExists);
    }

    private Statement function(boolean replace, boolean ifNotExists) {
        Name name = tokens.name("the function's name");
        tokens.refuse("a list of parameters, which come from the Java class,", "(");
        boolean deterministic = characteristics();
        tokens.expect("AS");
        Position position = tokens.position();
        String className = className();
        deterministic |= characteristics();
        return new Statement.CreateFunction(name, replace, ifNotExists, deterministic, className, position);
    }

    /** Reads what may stand before or after the class, and returns whether that says DETERMINISTIC. */
    private boolean characteristics() {
        tokens.accept("LANGUAGE", "JAVA");
        boolean deterministic = !tokens.accept("NOT", "DETERMINISTIC") && tokens.accept("DETERMINISTIC");
        tokens.accept("LANGUAGE", "JAVA");
        return deterministic;
    }

    private Statement type(boolean ifNotExists) {
        if (tokens.peek().kind() == GrammarConstants.QUOTED_IDENTIFIER) {
            throw tokens.expected("the type's name, with no quotes");
        }
        Name name = tokens.simpleName("the type's name");
        if (TypeNames.isBuiltIn(name.name())) {
            throw name.position()
                    .error(SqlState.ALREADY_EXISTS, "the type " + name + " is built in. Choose another name.");
        }
        tokens.expect("AS");
        Position position = tokens.position();
        return new Statement.CreateType(name, ifNotExists, className(), position);
    }

    private String className() {
        Position position = tokens.position();
        String name = tokens.string("the name of a Java class").strip();
        if (name.length() > 1000 || !name.codePoints().allMatch(c -> c == '.' || Character.isJavaIdentifierPart(c))) {
            throw position.error(
                    SqlState.SYNTAX, Texts.quote(name) + " is not the name of a class, such as 'com.example.Twice'");
        }
        return name;
    }
}
