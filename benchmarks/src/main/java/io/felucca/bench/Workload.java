package io.felucca.bench;

/** The queries that are measured. Esper's and the hand loop's versions are in their own classes. */
enum Workload {
    W1("filter", "SELECT sym, price FROM trades WHERE price > 900"),
    W2("sliding", "SELECT sym, COUNT(*), SUM(qty), AVG(price) FROM trades [RANGE 10 SECONDS] GROUP BY sym"),
    W3("extremes", "SELECT sym, MIN(price), MAX(price) FROM trades [ROWS 10000] GROUP BY sym"),
    W4("tumbling", "SELECT sym, COUNT(*), SUM(qty) FROM trades [RANGE 1 SECOND SLIDE 1 SECOND] GROUP BY sym"),
    W5(
            "join",
            "SELECT ISTREAM(a.sym, a.price, b.price) FROM a [RANGE 1 SECOND], b [RANGE 1 SECOND] WHERE a.sym = b.sym"),
    W6("lookup", "SELECT t.sym, t.price, s.sector FROM trades t JOIN sectors s ON t.sym = s.sym"),
    /** One query for each k. */
    W7("1,000 queries", "SELECT sym, price FROM trades WHERE sym = k AND price > 500"),
    /** As there are only 1,000 symbols, the same rows match as in W7. */
    W7X10("10,000 queries", W7.sql),
    W8("predicate window", "SELECT COUNT(*), AVG(price) FROM trades WINDOW (price > 500) KEY (sym)"),
    /** Measured in bytes, not in seconds. */
    MEMORY("held rows", "SELECT sym, COUNT(*), SUM(qty), AVG(price) FROM trades [RANGE 1000 SECONDS] GROUP BY sym");

    private final String title;
    private final String sql;

    Workload(String title, String sql) {
        this.title = title;
        this.sql = sql;
    }

    String title() {
        return title;
    }

    /** How many queries run together. */
    int queries() {
        return this == W7 ? 1000 : this == W7X10 ? 10_000 : 1;
    }

    /** The text of the query for one value of {@code sym}. */
    String sql(Object key) {
        return sql.replace("= k", "= " + (key instanceof String ? "'" + key + "'" : key));
    }
}
