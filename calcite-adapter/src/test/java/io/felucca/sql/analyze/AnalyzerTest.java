package io.felucca.sql.analyze;

import static io.felucca.sql.analyze.Queries.ANALYZER;
import static io.felucca.sql.analyze.Queries.analyze;
import static io.felucca.sql.analyze.Queries.parse;
import static io.felucca.sql.analyze.Queries.plan;
import static org.assertj.core.api.Assertions.assertThat;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.Type;
import io.felucca.planner.rel.Form;
import io.felucca.session.Prepared;
import io.felucca.session.Relation;
import io.felucca.sql.catalog.SampleCatalog;
import io.felucca.sql.grammar.GrammarConstants;
import io.felucca.sql.parse.Cell;
import io.felucca.sql.parse.Position;
import io.felucca.sql.parse.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalyzerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            [RANGE 2 minutes] t                              | Range[millis=120000]
            AS t [RANGE INTERVAL '10' MILLISECOND]           | Range[millis=10]
            t [NOW]                                          | Now[]
            [ROWS 5] AS t                                    | Rows[count=5]
            t WINDOW LENGTH(512)                             | Rows[count=512]
            t [RANGE UNBOUNDED]                              | Unbounded[]
            t [RANGE 1 HOUR SLIDE 1.5 SECONDS]               | Periodic[range=3600000, slide=1500]
            WINDOW (trades.price > ?) KEY (ts, t.sym) t      | Predicate[predicate=>($1, ?0), keys=[2, 0]]
            t WINDOW (TRUE)                                  | Predicate[predicate=true, keys=[]]
            """)
    void aWindowStandsOverItsStream(String window, String spec) {
        assertThat(plan("SELECT t.sym FROM trades " + window))
                .isEqualTo("Project(sym=[$0]) StreamWindow(window=[" + spec + "]) StreamScan(stream=[trades])");
    }

    @Test
    void onlyALiveStreamMakesAQueryContinuous() {
        AnalyzedQuery history = analyze("SELECT * FROM trades [HISTORY] a, items, trades [HISTORY] b");

        assertThat(history.continuous()).isFalse();
        assertThat(history.relations()).extracting(Relation::name).containsExactly("trades", "items");
        assertThat(analyze("SELECT 1 FROM items WHERE sym IN (SELECT sym FROM quotes)")
                        .continuous())
                .isTrue();
        assertThat(analyze("WITH trades AS (SELECT 1) SELECT * FROM trades").continuous())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "SELECT sym FROM trades, PLAIN",
        "SELECT STREAM * FROM trades, STREAM",
        "SELECT istream(*) FROM trades LIMIT 1, ISTREAM",
        "WITH w AS (SELECT * FROM trades) SELECT DSTREAM(sym AS s) FROM w, DSTREAM",
        "SELECT RSTREAM(DISTINCT sym) FROM trades [NOW], RSTREAM"
    })
    void findsTheForm(String sql, Form form) {
        assertThat(analyze(sql).form()).isEqualTo(form);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM TRADES                                      | sym, Price, ts
            SELECT price, SYM, rowtime FROM trades                    | Price, sym, ROWTIME
            SELECT * FROM (SELECT PRICE, ROWTIME FROM trades)         | Price, ROWTIME
            SELECT q.*, t.* FROM trades t, quotes q                   | sym, bid, at, sym, Price, ts
            SELECT * FROM quotes NATURAL JOIN trades                  | sym, bid, at, Price, ts
            SELECT count(*), (1 +   2) * 3, 1 AS "One" FROM items     | count(*), (1 + 2) * 3, One
            SELECT * FROM (SELECT MAX(sym), current_date FROM items)  | MAX(sym), current_date
            SELECT sys.streams.NAME FROM sys.streams                  | name
            """)
    void labelsColumns(String sql, String labels) {
        assertThat(analyze(sql).fields().stream().map(Field::name).collect(Collectors.joining(", ")))
                .isEqualTo(labels);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SUM(sym) FROM trades                    | BIGINT
            AVG(sym) FROM trades                    | DOUBLE
            SUM(bid) FROM quotes                    | DOUBLE
            SUM(cost) FROM items                    | DECIMAL(38, 2)
            AVG(cost) FROM items                    | DECIMAL(38, 6)
            ROWTIME FROM trades                     | TIMESTAMP
            ts + INTERVAL '1' SECOND FROM trades    | TIMESTAMP
            ROWTIME - at FROM quotes                | INTERVAL DAY TO SECOND
            bid + sym FROM quotes                   | DOUBLE
            label FROM items                        | VARCHAR(5)
            STRING_AGG(label, ',') FROM items       | VARCHAR
            REPLACE(label, 'a', 'bb') FROM items    | VARCHAR
            COALESCE(photo, NULL) FROM wanted       | IMAGE
            SIMILARITY(photo, X'00') FROM wanted    | DOUBLE
            SIMILARITY(name, '漢字') FROM wanted     | REAL
            CAST(photo AS BLOB) FROM wanted         | VARBINARY
            """)
    void typesExpressions(String sql, String type) {
        assertThat(analyze("SELECT " + sql).fields().get(0).type()).hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            label = ?                                  | VARCHAR
            cost BETWEEN ? AND ? * 2                   | DECIMAL(38, 18); DECIMAL(38, 18)
            ? IS NULL OR sym IN (?, 1)                 | VARCHAR; INTEGER
            ? > 1                                      | BIGINT
            "label LIKE '%' || ? || '%'"               | VARCHAR
            LEFT(?, ?) = COALESCE(?, label)            | VARCHAR; INTEGER; VARCHAR
            NOW() > ? - INTERVAL '1' DAY               | TIMESTAMP
            CASE sym WHEN ? THEN ? ELSE active END     | INTEGER; BOOLEAN
            SIMILARITY(IMAGE_FILE(?), ?) > ?           | VARCHAR; IMAGE; DOUBLE
            CAST(? AS VARCHAR(2)) = label LIMIT ?      | VARCHAR; INTEGER
            """)
    void typesParameters(String condition, String types) {
        List<Prepared.Parameter> parameters =
                analyze("SELECT 1 FROM items WHERE " + condition).parameters();

        assertThat(parameters.stream().map(parameter -> parameter.field().type().toString()))
                .containsExactly(types.split("; ", -1));
        assertThat(parameters).noneMatch(Prepared.Parameter::assigned);
    }

    @Test
    void theTreeSaysWhatWasWritten() {
        assertThat(plan("SELECT sym, AVG(price) a, WINDOW_END() e FROM trades WHERE sym = 1 GROUP BY 1"))
                .isEqualTo("Project(sym=[$0], a=[$1], e=[WINDOW_END()]) Aggregate(group=[{0}], a=[AVG($1)])"
                        + " Project(sym=[$0], Price=[$1]) Filter(condition=[=($0, 1)]) StreamScan(stream=[trades])");
        assertThat(plan("SELECT LOCALTIMESTAMP a, CURRENT_DATE b, COALESCE(RAND(), 1e0) c"))
                .startsWith("Project(a=[NOW()], b=[CAST(NOW()):DATE], c=[COALESCE(RAND(), 1.0E0:DOUBLE)])");
        assertThat(plan("SELECT 1 FROM items WHERE sym IN (SELECT sym FROM items ORDER BY cost LIMIT 2)"))
                .contains("IN($0, { Project(sym=[$0]) Sort(sort0=[$1], dir0=[ASC], fetch=[2])");
    }

    @Test
    void aJoinComparesBareColumnsAndNeverRowtime() {
        assertThat(plan("SELECT sym FROM trades NATURAL JOIN quotes")).contains("Join(condition=[=($0, $4)]");
        assertThat(plan("SELECT 1 FROM items JOIN wanted ON label = name")).contains("Join(condition=[=($1, $5)]");
    }

    @Test
    void everyKeywordIsReservedOrAName() {
        List<String> names = Arrays.stream(GrammarConstants.tokenImage)
                .filter(image -> image.matches("\"\\w+\""))
                .map(image -> image.replace("\"", ""))
                .filter(AnalyzerTest::canNameAColumn)
                .toList();

        assertThat(names)
                .contains("VALUE", "TIME", "COUNT", "USER", "END", "ROWS", "STREAM")
                .doesNotContain("SELECT");
        for (String name : names) {
            String sql =
                    "SELECT @, (@ - 1), MIN(@), t.@ FROM (SELECT 1 AS @) t WHERE @ > 0 AND @ IS NOT NULL GROUP BY @ ORDER BY 1, -@ DESC";
            assertThat(analyze(sql.replace("@", name)).fields().get(0)).isEqualTo(new Field(name, Type.INTEGER, false));
        }
    }

    private static boolean canNameAColumn(String word) {
        try {
            return parse("CREATE TABLE t (" + word + " INT)") instanceof Statement.CreateTable;
        } catch (FeluccaException e) {
            return false;
        }
    }

    @Test
    void aRowNumbersItsParametersFromZero() {
        var insert = (Statement.InsertValues)
                parse("INSERT INTO wanted VALUES (?, IMAGE_FILE(?), ? + 1, CAST('NaN' AS DOUBLE))");
        List<Cell.Expression> cells = insert.rows().get(0).stream()
                .skip(1)
                .map(Cell.Expression.class::cast)
                .toList();

        AnalyzedQuery row = ANALYZER.row(cells);

        assertThat(Field.types(row.fields())).containsExactly(SampleCatalog.IMAGE, Type.BIGINT, Type.DOUBLE);
        assertThat(row.parameters())
                .extracting(parameter -> parameter.field().type())
                .containsExactly(Type.VARCHAR, Type.BIGINT);
    }

    @Test
    void aParameterThatIsInsertedTakesItsColumnsType() {
        var insert = (Statement.InsertSelect) parse("INSERT INTO items SELECT sym, ? FROM items");
        List<Field> targets = ANALYZER.resolve(insert.target()).fields();

        assertThat(ANALYZER.source(insert.source(), targets).parameters())
                .containsExactly(new Prepared.Parameter(targets.get(1), true));
    }

    @Test
    void oneStatementCanBeAnalyzedAgain() {
        var query = (Statement.Query) parse("SELECT ISTREAM(*) FROM trades WINDOW (price > ?) KEY (sym)");

        assertThat(ANALYZER.analyze(query.query()).rel().explain())
                .contains("Predicate")
                .isEqualTo(ANALYZER.analyze(query.query()).rel().explain());
    }

    @Test
    void marksThePartsThatPlanningMayRefuse() {
        Landmarks landmarks = analyze(" SELECT CURRENT_TIMESTAMP\nFROM trades t,  quotes [NOW]\n ORDER BY ts")
                .landmarks();

        assertThat(landmarks.join()).isEqualTo(new Position(2, 17));
        assertThat(landmarks.orderBy()).isEqualTo(new Position(3, 2));
        assertThat(landmarks.call("now")).isEqualTo(new Position(1, 9));
        assertThat(landmarks.call("SUM")).isEqualTo(new Position(1, 2));
    }
}
