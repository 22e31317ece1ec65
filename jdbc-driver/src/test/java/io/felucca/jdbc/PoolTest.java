package io.felucca.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PoolTest extends DatabaseTest {
    private final HikariConfig config = new HikariConfig();

    @BeforeEach
    void configure() throws SQLException {
        run("CREATE STREAM s (v INT)");
        config.setMaximumPoolSize(3);
    }

    @Test
    void manyThreadsInsertAndQueryAtOnce() throws Exception {
        config.setDataSourceClassName(FeluccaDataSource.class.getName());
        config.addDataSourceProperty("url", url);
        ResultSet all = query("SELECT v FROM s");
        ExecutorService threads = Executors.newFixedThreadPool(6);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            Callable<Boolean> task = () -> {
                try (Connection pooled = pool.getConnection()) {
                    ResultSet own = pooled.createStatement().executeQuery("SELECT v FROM s");
                    PreparedStatement insert = pooled.prepareStatement("INSERT INTO s VALUES (?)");
                    for (int v = 0; v < 100; v++) {
                        insert.setInt(1, v);
                        insert.addBatch();
                    }
                    insert.executeBatch();
                    return own.next();
                }
            };
            for (Future<Boolean> sawARow : threads.invokeAll(Collections.nCopies(30, task))) {
                assertThat(sawARow.get()).isTrue();
            }
            assertThat(rows("SELECT COUNT(*) FROM sys.queries"))
                    .as("returning a connection ends its queries")
                    .containsExactly("1");
        } finally {
            threads.shutdown();
        }
        run("CLOSE STREAM s");
        assertThat(rows(all, "v")).hasSize(3000);
    }

    @Test
    void anErrorCostsAConnectionNoneOfItsQueries() throws SQLException {
        config.setJdbcUrl(url);
        config.setUsername("sa");
        config.setPassword("");
        config.setAutoCommit(false);
        // HikariCP takes 0A000 for a broken connection unless it is told otherwise.
        config.setExceptionOverride(new SQLExceptionOverride() {
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException e) {
                return "0A000".equals(e.getSQLState())
                        ? SQLExceptionOverride.Override.DO_NOT_EVICT
                        : SQLExceptionOverride.Override.CONTINUE_EVICT;
            }
        });
        try (HikariDataSource pool = new HikariDataSource(config);
                Connection pooled = pool.getConnection()) {
            Statement query = pooled.createStatement();
            query.setQueryTimeout(1);
            ResultSet result = query.executeQuery("SELECT v FROM s");
            assertThatThrownBy(result::next).isInstanceOf(SQLTimeoutException.class);
            assertState("42", () -> pooled.createStatement().execute("SELECT * FROM s a, s b"));
            assertState("0A000", pooled::setSavepoint);

            pooled.createStatement().execute("INSERT INTO s VALUES (7)");
            pooled.commit();
            assertThat(result.unwrap(ContinuousResultSet.class).poll(Duration.ofSeconds(20)))
                    .isTrue();
            assertThat(result.getInt(1)).isEqualTo(7);
        }
    }
}
