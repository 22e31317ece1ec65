-- One query to a line. {a} has k, v and ts, and no window. {r} has k, w and ts, with a window or without.
SELECT a.v, r.w FROM {a} a JOIN {r} r ON a.k = r.k AND r.ts BETWEEN a.ts - 2 AND a.ts + 3
SELECT a.v, r.w FROM {a} a LEFT JOIN {r} r ON a.k = r.k AND r.ts BETWEEN a.ts - 2 AND a.ts + 3
SELECT a.v, r.w FROM {a} a RIGHT JOIN {r} r ON a.k = r.k AND r.ts > a.ts AND r.ts < a.ts + 4 AND r.w <> a.v
SELECT a.v, r.w FROM {a} a FULL JOIN {r} r ON ABS(a.ts - r.ts) <= 1
SELECT a.v, r.w FROM {a} a FULL JOIN {r} r ON a.ts = r.ts + 2
SELECT a.v, r.w FROM (SELECT v, ts, ts + COALESCE(v, 0) AS ends FROM {a} a) a JOIN {r} r ON r.ts BETWEEN a.ts AND a.ends
SELECT k, v FROM {a} a WHERE EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts AND a.ts + 3)
SELECT k, v FROM {a} a WHERE NOT EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts - 3 AND a.ts + 1)
SELECT k, v FROM {a} a WHERE v NOT IN (SELECT w FROM {r} r WHERE r.ts BETWEEN a.ts - 1 AND a.ts + 1)
SELECT k, v > ANY (SELECT w FROM {r} r WHERE r.ts = a.ts) FROM {a} a
SELECT k, w FROM {r} r WHERE NOT EXISTS (SELECT 1 FROM {a} a WHERE r.k = a.k AND a.ts BETWEEN r.ts - 3 AND r.ts + 1)
SELECT a.v, d.w FROM {a} a LEFT JOIN LATERAL (SELECT w + a.k AS w FROM {r} r WHERE r.ts BETWEEN a.ts AND a.ts + 1) d ON TRUE
SELECT a.k, COUNT(r.w) FROM {a} a LEFT JOIN {r} r ON a.k = r.k AND r.ts BETWEEN a.ts AND a.ts + 3 GROUP BY a.k
SELECT a.v, r.w, z.v FROM {a} a JOIN {r} r ON a.k = r.k AND r.ts BETWEEN a.ts AND a.ts + 3 JOIN {a} z ON z.k = r.w AND z.ts BETWEEN r.ts AND r.ts + 2
SELECT k, (SELECT COUNT(*) FROM {a} a WHERE a.k = r.k AND a.ts BETWEEN r.ts - 4 AND r.ts + 1) FROM {r} r
SELECT k, v FROM {a} a WHERE v < (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts - 5 AND a.ts)
SELECT a.v, r.w, c.name FROM {a} a LEFT JOIN {r} r ON r.ts = a.ts JOIN (VALUES (1, 'one'), (2, 'two')) AS c (k, name) ON c.k = a.k WHERE a.v IN (VALUES (0), (1), (2))
-- From here on, neither has a window.
SELECT a.v, r.w, z.v FROM {a} a LEFT JOIN {r} r ON a.k = r.k AND r.ts BETWEEN a.ts AND a.ts + 3 LEFT JOIN {a} z ON z.k = a.v AND z.ts BETWEEN a.ts - 1 AND a.ts + 1
SELECT k FROM {a} a WHERE NOT EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts AND a.ts + 3) AND EXISTS (SELECT 1 FROM {r} r WHERE r.w = a.v AND r.ts BETWEEN a.ts - 2 AND a.ts + 1)
SELECT k, (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts - 4 AND a.ts), (SELECT SUM(w) FROM {r} r WHERE r.ts BETWEEN a.ts AND a.ts + 2) FROM {a} a
SELECT k, v FROM {a} a WHERE v > (SELECT AVG(v) FROM {a} z WHERE z.ts < a.ts AND z.ts >= a.ts - 5)
SELECT a.k, d.w FROM {a} a LEFT JOIN LATERAL (SELECT w FROM {r} r WHERE r.k = a.k AND r.ts BETWEEN a.ts - 3 AND a.ts + 3 ORDER BY w LIMIT 2) d ON TRUE
SELECT k, v FROM (SELECT k, v, ts FROM {a} a) a WHERE k IN (SELECT w FROM {r} r WHERE r.ts BETWEEN a.ts - 6 AND a.ts GROUP BY w HAVING COUNT(*) > 1)
SELECT k, x FROM t WHERE NOT EXISTS (SELECT 1 FROM {a} a WHERE a.k = t.k AND a.v = t.x) OR x IN (SELECT v FROM {a} a WHERE k IS NULL)
SELECT k FROM t WHERE EXISTS (SELECT 1 FROM {a} a WHERE k IS NULL AND v = 3)
