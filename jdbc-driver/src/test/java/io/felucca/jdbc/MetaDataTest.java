package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetaDataTest extends DatabaseTest {
    private DatabaseMetaData database;

    @BeforeEach
    void create() throws SQLException {
        run(
                "CREATE TABLE Price_List (z INT, a VARCHAR(8), price DECIMAL(6, 2), PRIMARY KEY (z, a))",
                "CREATE INDEX by_price ON Price_List (price)",
                "CREATE STREAM PricesList (v DOUBLE NOT NULL)");
        database = connection.getMetaData();
    }

    @Test
    void tablesAndStreamsAreFoundByPattern() throws SQLException {
        assertThat(rows(database.getTables(null, "public", "price_list", null), "TABLE_NAME", "TABLE_TYPE"))
                .containsExactly("PricesList|STREAM", "Price_List|TABLE");
        assertThat(rows(database.getTables("", null, "PRICE\\_%", null), "TABLE_NAME"))
                .containsExactly("Price_List");
        assertThat(rows(database.getTables(null, null, "%", new String[] {"SYSTEM TABLE"}), "TABLE_NAME"))
                .contains("queries")
                .doesNotContain("Price_List");
        assertThat(rows(database.getTables("other", null, null, null))).isEmpty();
        assertThat(rows(database.getSchemas(), "TABLE_SCHEM")).containsExactly("public", "sys");
    }

    @Test
    void columnsKeysAndIndexes() throws SQLException {
        assertThat(rows(
                        database.getColumns(null, null, "Price\\_List", null),
                        "COLUMN_NAME",
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS",
                        "IS_NULLABLE"))
                .containsExactly("z|INTEGER|10|0|NO", "a|VARCHAR|8|null|NO", "price|DECIMAL|6|2|YES");
        assertThat(rows(database.getPrimaryKeys(null, null, "price_list"), "COLUMN_NAME", "KEY_SEQ"))
                .containsExactly("a|2", "z|1");
        assertThat(rows(database.getBestRowIdentifier(null, null, "price_list", 0, true), "COLUMN_NAME"))
                .containsExactly("z", "a");
        assertThat(rows(database.getIndexInfo(null, null, "price_list", false, true), "INDEX_NAME", "COLUMN_NAME"))
                .contains("by_price|price");
        assertThat(rows(database.getIndexInfo(null, null, "price_list", true, true), "INDEX_NAME"))
                .doesNotContain("by_price");
        assertThat(rows(database.getPseudoColumns(null, null, null, null), "TABLE_NAME", "COLUMN_NAME"))
                .containsExactly("PricesList|ROWTIME");
        assertThat(database.getImportedKeys(null, null, "price_list")
                        .getMetaData()
                        .getColumnCount())
                .isEqualTo(14);
    }

    @Test
    void aPreparedQueryIsDescribedBeforeItRuns() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT v AS Price FROM PricesList WHERE v > ?");
        ResultSetMetaData columns = query.getMetaData();
        assertThat(columns.getColumnCount()).isEqualTo(3);
        assertThat(columns.getColumnLabel(1)).isEqualTo("Price");
        assertThat(columns.isNullable(1)).isEqualTo(ResultSetMetaData.columnNoNulls);
        assertThat(columns.getColumnLabel(2)).isEqualTo("_op");
        assertThat(columns.getColumnType(3)).isEqualTo(Types.TIMESTAMP);
        ParameterMetaData parameters = query.getParameterMetaData();
        assertThat(parameters.getParameterCount()).isOne();
        assertThat(parameters.getParameterType(1)).isEqualTo(Types.DOUBLE);
        assertThat(connection.prepareStatement("FLUSH").getMetaData()).isNull();
    }

    @Test
    void everyListedTypeCanBeDeclared() throws SQLException {
        for (String type : rows(database.getTypeInfo(), "TYPE_NAME")) {
            run("CREATE STREAM of_" + type + " (v " + (type.equals("ARRAY") ? "INT " : "") + type + ")");
            assertThat(rows(database.getColumns(null, null, "of_" + type, null), "TYPE_NAME"))
                    .singleElement()
                    .asString()
                    .endsWith(type);
        }
    }

    @Test
    void everyListedFunctionRuns() throws SQLException {
        Map<String, String> arguments = Map.of(
                "PI RAND NOW", "",
                "ATAN2 MOD POWER ROUND TRUNCATE IFNULL", "3, 2",
                "ASCII LCASE LENGTH LTRIM RTRIM UCASE", "'a'",
                "CONCAT LOCATE", "'a', 'b'",
                "REPLACE", "'a', 'b', 'c'",
                "SUBSTRING", "'abc', 1, 2",
                "DAYOFMONTH DAYOFWEEK DAYOFYEAR HOUR MINUTE MONTH QUARTER SECOND WEEK YEAR",
                        "{ts '2025-03-07 01:02:03'}",
                "TIMESTAMPADD", "SQL_TSI_DAY, 1, {ts '2025-03-07 01:02:03'}",
                "TIMESTAMPDIFF", "SQL_TSI_DAY, {ts '2025-03-07 01:02:03'}, {ts '2025-03-09 01:02:03'}");
        String all = String.join(
                ",",
                database.getNumericFunctions(),
                database.getStringFunctions(),
                database.getSystemFunctions(),
                database.getTimeDateFunctions());
        for (String name : all.split(",", -1)) {
            String given = arguments.entrySet().stream()
                    .filter(entry -> (" " + entry.getKey() + " ").contains(" " + name + " "))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse("0.5");
            assertThat(rows("SELECT {fn " + name + "(" + given + ")}"))
                    .as(name)
                    .hasSize(1)
                    .doesNotContain("null");
        }
    }

    @Test
    void theClaimedGrammarRuns() throws SQLException {
        run("INSERT INTO public.Price_List VALUES (1, 'a%', NULL), (2, 'b', 3)");
        assertThat(rows("SELECT z FROM Price_List ORDER BY price")).containsExactly("2", "1");
        assertThat(rows("SELECT z FROM Price_List WHERE a LIKE 'a!%' ESCAPE '!'"))
                .containsExactly("1");
        assertThat(rows("SELECT z FROM Price_List WHERE z >= ALL (SELECT z FROM Price_List)"))
                .containsExactly("2");
        assertThat(rows("SELECT COUNT(*) FROM Price_List x FULL JOIN Price_List y ON x.z = y.z + 1"))
                .containsExactly("3");
        assertThat(rows("SELECT \"Z\" FROM \"PRICE_LIST\" UNION SELECT 1")).hasSize(2);
        assertThat(database.getDriverVersion())
                .startsWith(database.getDriverMajorVersion() + "." + database.getDriverMinorVersion());
    }
}
