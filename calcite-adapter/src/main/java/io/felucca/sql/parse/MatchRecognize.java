package io.felucca.sql.parse;

import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.planner.rel.PatternClause;
import io.felucca.planner.rel.RowPattern;
import io.felucca.sql.catalog.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Reads a {@code MATCH_RECOGNIZE} clause, as the query that {@link Recognize} describes. */
final class MatchRecognize {
    static final String WORD = "MATCH_RECOGNIZE";

    private final Tokens tokens;
    private final List<SqlIdentifier> columns = new ArrayList<>();
    private final List<RelFieldCollation> order = new ArrayList<>();
    private final List<SqlNode> measures = new ArrayList<>();
    private final List<SqlNode> conditions = new ArrayList<>();
    private final List<Integer> defined = new ArrayList<>();
    private final Map<String, NavigableSet<Integer>> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private List<String> names = List.of();
    private PatternClause.Skip skip = PatternClause.Skip.PAST_LAST_ROW;
    private @Nullable Name skipTo;
    private long within;

    MatchRecognize(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads the clause that follows an item of FROM. */
    SqlSelect read(SqlNode input) {
        Position position = tokens.position();
        tokens.expect(WORD, "(");
        readEach(() -> columns.add(column()), "PARTITION", "BY");
        int keys = columns.size();
        readEach(this::sortKey, "ORDER", "BY");
        readEach(this::measure, "MEASURES");
        PatternClause.Rows rows = rows();
        afterMatch();
        tokens.expect("PATTERN");
        RowPattern pattern = pattern();
        within();
        readEach(this::subset, "SUBSET");
        readEach(this::definition, "DEFINE");
        within();
        tokens.expect(")");
        if (rows == PatternClause.Rows.ONE && keys + measures.size() == 0) {
            throw position.error(
                    SqlState.BAD_SQL, "this gives no columns. Add MEASURES, PARTITION BY or ALL ROWS PER MATCH.");
        }
        PatternClause clause = new PatternClause(
                pattern, names, rows, skip, skipTo == null ? new TreeSet<>() : lookUp(skipTo), within);
        return query(
                input,
                new Recognize.Parts(
                        clause, keys, List.copyOf(order), List.copyOf(defined), variables, measures.size(), position));
    }

    private SqlSelect query(SqlNode input, Recognize.Parts parts) {
        SqlParserPos position = parts.position().toCalcite();
        boolean allRows = parts.clause().rows() != PatternClause.Rows.ONE;
        List<SqlNode> items = new ArrayList<>();
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlIdentifier column : columns.subList(0, allRows ? columns.size() : parts.keys())) {
            if (labels.add(Util.last(column.names))) {
                items.add(SqlNode.clone(column));
            }
        }
        items.addAll(measures);
        if (allRows) {
            items.add(SqlIdentifier.star(position));
        }
        List<SqlNode> operands = new ArrayList<>(columns);
        operands.addAll(conditions);
        SqlNode where = new Recognize(parts).createCall(position, operands);
        SqlNodeList list = new SqlNodeList(items, position);
        return new SqlSelect(position, null, list, input, where, null, null, null, null, null, null, null, null);
    }

    /** Reads items with commas between them, if the words that introduce them come next. */
    private void readEach(Runnable item, String... words) {
        if (tokens.accept(words)) {
            do {
                item.run();
            } while (tokens.accept(","));
        }
    }

    private SqlIdentifier column() {
        Name name = tokens.name("a column's name");
        if (Stream.of("(", "+", "-", "*", "/", "%", "||").anyMatch(tokens::sees)) {
            throw name.position()
                    .error(
                            SqlState.UNSUPPORTED,
                            WORD + " partitions and orders by columns. Compute this in a subquery.");
        }
        List<String> parts = name.qualifier() == null ? List.of(name.name()) : List.of(name.qualifier(), name.name());
        return new SqlIdentifier(parts, name.position().toCalcite());
    }

    private void sortKey() {
        columns.add(column());
        boolean descending = !tokens.accept("ASC") && tokens.accept("DESC");
        boolean nullsFirst = tokens.accept("NULLS", "FIRST") || (!tokens.accept("NULLS", "LAST") && descending);
        order.add(new RelFieldCollation(
                columns.size() - 1,
                descending ? RelFieldCollation.Direction.DESCENDING : RelFieldCollation.Direction.ASCENDING,
                nullsFirst ? RelFieldCollation.NullDirection.FIRST : RelFieldCollation.NullDirection.LAST));
    }

    private void measure() {
        SqlNode value = QueryGrammar.read(tokens, QueryGrammar.Rule.EXPRESSION);
        boolean unnamed = Stream.of("ONE", "PATTERN", "AFTER").anyMatch(tokens::sees);
        if (!tokens.accept("AS") && unnamed) {
            throw tokens.expected("AS and the measure's name");
        }
        Name label = tokens.simpleName("the measure's name");
        measures.add(SqlStdOperatorTable.AS.createCall(
                value.getParserPosition(),
                value,
                new SqlIdentifier(label.name(), label.position().toCalcite())));
    }

    private PatternClause.Rows rows() {
        if (!tokens.sees("ALL")) {
            if (tokens.sees("ONE")) {
                tokens.expect("ONE", "ROW", "PER", "MATCH");
            }
            return PatternClause.Rows.ONE;
        }
        tokens.expect("ALL", "ROWS", "PER", "MATCH");
        tokens.refuse("WITH UNMATCHED ROWS", "WITH");
        return !tokens.accept("SHOW", "EMPTY", "MATCHES") && tokens.accept("OMIT", "EMPTY", "MATCHES")
                ? PatternClause.Rows.ALL_BUT_EMPTY
                : PatternClause.Rows.ALL;
    }

    private void afterMatch() {
        if (!tokens.sees("AFTER")) {
            return;
        }
        tokens.expect("AFTER", "MATCH", "SKIP");
        if (tokens.sees("PAST")) {
            tokens.expect("PAST", "LAST", "ROW");
        } else if (tokens.accept("TO", "NEXT", "ROW")) {
            skip = PatternClause.Skip.TO_NEXT_ROW;
        } else {
            tokens.expect("TO");
            boolean bare = tokens.peek(1).is("PATTERN") && tokens.peek(2).is("(");
            skip = !bare && tokens.accept("FIRST") ? PatternClause.Skip.TO_FIRST : PatternClause.Skip.TO_LAST;
            if (!bare && skip == PatternClause.Skip.TO_LAST) {
                tokens.expect("LAST");
            }
            skipTo = tokens.simpleName("a pattern variable");
        }
    }

    private RowPattern pattern() {
        RowPatterns reader = new RowPatterns(tokens);
        RowPattern pattern = reader.read();
        names = reader.names();
        names.forEach(name -> variables.put(name, new TreeSet<>(Set.of(variables.size()))));
        return pattern;
    }

    /** WITHIN follows the pattern, or in some dialects DEFINE. */
    private void within() {
        Position position = tokens.position();
        if (within != 0 || !tokens.accept("WITHIN")) {
            return;
        }
        tokens.refuse("a parameter after WITHIN", "?");
        within = Durations.read(tokens);
        if (within <= 0) {
            throw position.error(SqlState.BAD_SQL, "the time after WITHIN must be greater than 0");
        } else if (order.isEmpty() || order.get(0).getDirection().isDescending()) {
            throw position.error(SqlState.BAD_SQL, "WITHIN needs an ORDER BY that starts with the time, ascending");
        }
    }

    private void subset() {
        Name name = tokens.simpleName("the subset's name");
        if (variables.containsKey(name.name())) {
            throw name.position().error(SqlState.BAD_SQL, "there is already a variable " + name);
        }
        tokens.expect("=");
        variables.put(name.name(), new TreeSet<>(tokens.list(this::variable)));
    }

    private void definition() {
        Position position = tokens.position();
        int variable = variable();
        if (defined.contains(variable)) {
            throw position.error(SqlState.BAD_SQL, names.get(variable) + " is defined twice");
        }
        tokens.expect("AS");
        defined.add(variable);
        conditions.add(QueryGrammar.read(tokens, QueryGrammar.Rule.EXPRESSION));
    }

    /** Reads the name of one of the pattern's own variables. */
    private int variable() {
        Name name = tokens.simpleName("a pattern variable");
        if (names.stream().noneMatch(name.name()::equalsIgnoreCase)) {
            throw unknown(name);
        }
        return lookUp(name).first();
    }

    private NavigableSet<Integer> lookUp(Name name) {
        NavigableSet<Integer> found = variables.get(name.name());
        if (found == null) {
            throw unknown(name);
        }
        return found;
    }

    private FeluccaException unknown(Name name) {
        return name.position()
                .error(
                        SqlState.NOT_FOUND,
                        "PATTERN has no variable " + name + "." + Suggestions.didYouMean(name.name(), names));
    }
}
