package io.felucca.sql.parse;

/** Reads {@code CREATE MODEL}. */
record ModelDeclaration(Tokens tokens) {
    /** Whether it follows CREATE. */
    boolean comesNext() {
        return tokens.sees("MODEL") || tokens.sees("OR", "REPLACE", "MODEL");
    }

    Statement read() {
        boolean replace = tokens.accept("OR", "REPLACE");
        tokens.expect("MODEL");
        boolean ifNotExists = !replace && tokens.accept("IF", "NOT", "EXISTS");
        Name name = tokens.name("the model's name");
        tokens.expect("FROM");
        Position position = tokens.position();
        String path = tokens.string("the path of the model's file");
        return new Statement.CreateModel(name, replace, ifNotExists, path, position, Options.readIf(tokens, "WITH"));
    }
}
