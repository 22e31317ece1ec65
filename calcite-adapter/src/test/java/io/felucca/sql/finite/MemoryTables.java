package io.felucca.sql.finite;

import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.Batch;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.runtime.code.Bindings;
import io.felucca.runtime.scan.Batches;
import io.felucca.runtime.scan.Restriction;
import io.felucca.session.Cancellation;
import io.felucca.session.Relation;
import io.felucca.spi.AbstractType;
import io.felucca.spi.Routine;
import io.felucca.sql.analyze.AnalyzedQuery;
import io.felucca.sql.analyze.Analyzer;
import io.felucca.sql.catalog.Catalog;
import io.felucca.sql.codegen.TestEnvironment;
import io.felucca.sql.parse.Limits;
import io.felucca.sql.parse.Parser;
import io.felucca.sql.parse.Statement;
import io.felucca.value.Conversions;
import io.felucca.value.Ordering;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tables in lists, whose reader applies every restriction it is given and counts the rows it hands out. */
final class MemoryTables implements Catalog, RelationReader {
    private final Map<Relation, List<List<Object>>> tables = new LinkedHashMap<>();
    List<Routine> functions = List.of();
    int batchRows = 7;
    long maxStateBytes = 64 << 20;
    Cancellation cancellation = new Cancellation(0);
    int rowsRead;
    int openScans;

    void add(Relation relation, List<List<Object>> rows) {
        tables.put(relation, rows);
    }

    FiniteQuery plan(String sql) {
        return FinitePlanner.plan(analyze(sql).rel());
    }

    List<List<Object>> query(String sql, Object... arguments) {
        AnalyzedQuery query = analyze(sql);
        List<Type> types = query.parameters().stream()
                .map(parameter -> parameter.field().type())
                .toList();
        Batch given = new Batch(types, 1);
        given.addRow();
        for (int i = 0; i < arguments.length; i++) {
            given.column(i).set(0, arguments[i] == null ? null : Conversions.assign(arguments[i], types.get(i)));
        }
        FiniteQuery.Context context = new FiniteQuery.Context(
                new Bindings(given, new TestEnvironment()), this, cancellation, 1500, maxStateBytes);
        List<List<Object>> rows = new ArrayList<>();
        try (Batches batches = FinitePlanner.plan(query.rel()).run(context)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                assertThat(batch.types()).isEqualTo(Field.types(query.fields()));
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(Rows.values(batch, row, 0, batch.width()));
                }
            }
        } finally {
            assertThat(openScans).as("scans left open").isZero();
        }
        return rows;
    }

    private AnalyzedQuery analyze(String sql) {
        return new Analyzer(this).analyze(((Statement.Query) Parser.parse(sql, Limits.DEFAULT, this)).query());
    }

    @Override
    public Batches scan(Relation relation, List<Integer> columns, List<Restriction> restrictions) {
        Iterator<List<Object>> rows = tables.get(relation).stream()
                .filter(row -> restrictions.stream().allMatch(restriction -> passes(row, restriction)))
                .iterator();
        List<Type> types = columns.stream()
                .map(column -> relation.fields().get(column).type())
                .toList();
        openScans++;
        return new Batches() {
            private boolean closed;

            @Override
            public Batch next() {
                Batch batch = new Batch(types, batchRows);
                while (batch.size() < batchRows && rows.hasNext()) {
                    List<Object> values = rows.next();
                    int row = batch.addRow();
                    for (int i = 0; i < columns.size(); i++) {
                        batch.column(i).set(row, values.get(columns.get(i)));
                    }
                }
                rowsRead += batch.size();
                return batch.size() == 0 ? null : batch;
            }

            @Override
            public void close() {
                openScans -= closed ? 0 : 1;
                closed = true;
            }
        };
    }

    private static boolean passes(List<Object> row, Restriction restriction) {
        Object value = row.get(restriction.column());
        int order = Ordering.compare(value, restriction.value());
        return value != null
                && switch (restriction.comparison()) {
                    case EQUAL -> order == 0;
                    case LESS -> order < 0;
                    case LESS_OR_EQUAL -> order <= 0;
                    case GREATER -> order > 0;
                    case GREATER_OR_EQUAL -> order >= 0;
                };
    }

    @Override
    public Optional<Relation> find(String schema, String name) {
        return tables.keySet().stream()
                .filter(relation -> relation.schema().equalsIgnoreCase(schema)
                        && relation.name().equalsIgnoreCase(name))
                .findAny();
    }

    @Override
    public List<Relation> relations() {
        return List.copyOf(tables.keySet());
    }

    @Override
    public List<AbstractType> types() {
        return List.of();
    }

    @Override
    public List<Routine> functions() {
        return functions;
    }
}
