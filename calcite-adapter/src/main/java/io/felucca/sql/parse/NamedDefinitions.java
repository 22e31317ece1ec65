package io.felucca.sql.parse;

import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.session.Relation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the statements that give a query a name, and those on sinks. */
final class NamedDefinitions {
    private final Tokens tokens;

    NamedDefinitions(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads what follows CREATE, or returns null if something else is being created. */
    @Nullable
    Statement create() {
        if (tokens.accept("OR", "REPLACE", "VIEW")) {
            return view(Relation.Kind.VIEW, true);
        } else if (tokens.accept("VIEW")) {
            return view(Relation.Kind.VIEW, false);
        } else if (tokens.accept("MATERIALIZED", "VIEW")) {
            return view(Relation.Kind.MATERIALIZED_VIEW, false);
        } else if (tokens.sees("STREAM") && hasQuery()) {
            tokens.next();
            return view(Relation.Kind.STREAM, false);
        } else if (tokens.accept("QUERY")) {
            return query();
        }
        return tokens.accept("SINK") ? sink() : null;
    }

    /** Reads what follows ALTER QUERY. */
    Statement alter() {
        Name name = tokens.name("the query's name");
        if (tokens.accept("PAUSE")) {
            return new Statement.PauseQuery(name, true);
        } else if (tokens.accept("RESUME")) {
            return new Statement.PauseQuery(name, false);
        } else if (tokens.sees("SET")) {
            return new Statement.AdjustQuery(name, Options.readIf(tokens, "SET"));
        } else if (!tokens.sees("AS") && !tokens.sees("WITH")) {
            throw tokens.expected("PAUSE, RESUME, SET (...) or AS");
        }
        List<Option> options = Options.readIf(tokens, "WITH");
        tokens.expect("AS");
        Name target = tokens.accept("INSERT") ? target() : null;
        List<Name> columns = target == null ? List.of() : columns();
        Fragment query = select();
        return new Statement.ReplaceQuery(name, withTrailing(options), target, columns, query);
    }

    /** Whether an AS stands outside all parentheses. */
    private boolean hasQuery() {
        Tokens ahead = tokens.fork(0);
        for (int depth = 0; !ahead.atEnd(); ahead.next()) {
            depth += ahead.sees("(") ? 1 : ahead.sees(")") ? -1 : 0;
            if (depth == 0 && ahead.sees("AS")) {
                return true;
            }
        }
        return false;
    }

    private Statement view(Relation.Kind kind, boolean orReplace) {
        boolean ifNotExists = !orReplace && ifNotExists();
        Name name = tokens.name("the " + kind.word() + "'s name");
        if (tokens.sees("(") && tokens.peek(2).isWord()) {
            throw tokens.peek(2)
                    .position()
                    .error(
                            SqlState.SYNTAX,
                            "the types and times of these columns come from the query. List their names alone.");
        }
        List<Name> columns = columns();
        List<Option> options = Options.readIf(tokens, "WITH");
        tokens.expect("AS");
        Fragment query = select();
        options = withTrailing(options);
        if (kind == Relation.Kind.VIEW && !options.isEmpty()) {
            throw options.get(0)
                    .position()
                    .error(SqlState.BAD_SQL, "a view has no settings. Those of the query that reads it apply.");
        }
        return new Statement.CreateView(kind, name, orReplace, ifNotExists, columns, options, query);
    }

    private Statement query() {
        boolean ifNotExists = ifNotExists();
        Name name = tokens.name("the query's name");
        List<Option> options = Options.readIf(tokens, "WITH");
        tokens.expect("AS");
        if (!tokens.accept("INSERT")) {
            throw tokens.expected("INSERT INTO a table, stream or sink (to name a SELECT alone, use CREATE VIEW)");
        }
        Statement.InsertSelect insert = new Statement.InsertSelect(target(), columns(), select());
        return new Statement.CreateQuery(name, ifNotExists, withTrailing(options), insert);
    }

    private Statement sink() {
        boolean ifNotExists = ifNotExists();
        Name name = tokens.name("the sink's name");
        List<Field> fields = tokens.sees("(") ? tokens.list(this::sinkColumn) : List.of();
        if (!tokens.sees("WITH")) {
            throw tokens.expected("WITH (connector = ...)");
        }
        return new Statement.CreateSink(name, ifNotExists, fields, Options.readIf(tokens, "WITH"));
    }

    private Field sinkColumn() {
        return new Field(
                tokens.simpleName("a column's name").name(), TypeNames.read(tokens), !tokens.accept("NOT", "NULL"));
    }

    private Name target() {
        tokens.expect("INTO");
        return tokens.name("the name of a table, stream or sink");
    }

    private List<Name> columns() {
        boolean listed = tokens.sees("(") && !Parser.startsQuery(tokens, 1);
        return listed ? tokens.list(() -> tokens.simpleName("a column's name")) : List.of();
    }

    private Fragment select() {
        if (!Parser.startsQuery(tokens, 0)) {
            throw tokens.expected("SELECT");
        }
        Fragment query = new Fragment(tokens, QueryGrammar.Rule.QUERY);
        if (tokens.nextParameter() > 0) {
            throw query.position()
                    .error(
                            SqlState.BAD_SQL,
                            "a query that is kept under a name cannot have a parameter (?). Write the value, or use CONTEXT.");
        }
        return query;
    }

    /** Adds the OPTIONS that follow the query, which have the last word. */
    private List<Option> withTrailing(List<Option> options) {
        List<Option> all = new ArrayList<>(options);
        all.addAll(Options.readIf(tokens, "OPTIONS"));
        return List.copyOf(all);
    }

    private boolean ifNotExists() {
        return tokens.accept("IF", "NOT", "EXISTS");
    }
}
