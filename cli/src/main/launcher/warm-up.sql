-- The launcher runs this once after a build, and archives the classes that it loads.
CREATE TABLE t (k INT PRIMARY KEY, label VARCHAR(10), amount DECIMAL(6, 2));
INSERT INTO t VALUES (1, 'a', 1.5);
UPDATE t SET label = 'b' WHERE k = 1;
CREATE STREAM s (k INT, v DOUBLE, ts TIMESTAMP, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND);
SELECT k, COUNT(*), AVG(v), MAX(v) FROM s [RANGE 1 MINUTE] WHERE v > 0 GROUP BY k;
SELECT WINDOW_START(), k, SUM(v) FROM s [RANGE 1 MINUTE SLIDE 1 MINUTE] GROUP BY k ORDER BY k;
SELECT s.k, t.label, ROUND(s.v * t.amount, 1) FROM s WINDOW (v > 0) KEY (k) JOIN t ON s.k = t.k;
INSERT INTO s VALUES (1, 2.5, TIMESTAMP '2025-01-01 00:00:00');
CLOSE STREAM s;
SELECT label, COUNT(*) FROM t GROUP BY label ORDER BY label;
