-- One query to a line. {a} has k and v; {r}, a window or a table, has k and w; and the table t has k and x.
SELECT k, v FROM {a} a WHERE k IN (SELECT k FROM {r} r)
SELECT k, v FROM {a} a WHERE k NOT IN (SELECT k FROM {r} r)
SELECT k, v, k IN (SELECT k FROM {r} r), v + 1 NOT IN (SELECT w * 1.0 FROM {r} r WHERE w > 1) FROM {a} a
SELECT k, v FROM {a} a WHERE (k, v) NOT IN (SELECT k, w FROM {r} r)
SELECT k, v, (k, v) IN (SELECT k, w FROM {r} r) FROM {a} a
SELECT k, v FROM {a} a WHERE v NOT IN (SELECT w FROM {r} r WHERE r.k = a.k)
SELECT k, v, v IN (SELECT w + a.k FROM {r} r WHERE r.k <> a.k) FROM {a} a
SELECT k, v FROM {a} a WHERE v = 1 OR EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k AND r.w > a.v)
SELECT k, v FROM {a} a WHERE NOT EXISTS (SELECT * FROM {r} r WHERE r.k IS NOT DISTINCT FROM a.k)
SELECT k, v FROM {a} a WHERE EXISTS (SELECT 1 FROM {r} r WHERE r.w BETWEEN a.v - 1 AND a.v + 1 AND r.k <> a.k LIMIT 1)
SELECT k, v FROM {a} a WHERE NOT EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k OR r.w = a.v)
SELECT k, EXISTS (SELECT 1 FROM {r} r WHERE w = 2), UNIQUE (SELECT w FROM {r} r WHERE r.k = a.k) FROM {a} a
SELECT v, v > ALL (SELECT w FROM {r} r), v <= ANY (SELECT w FROM {r} r WHERE r.k = a.k), v <> ANY (SELECT w FROM {r} r), v = ALL (SELECT w FROM {r} r WHERE r.k = a.k) FROM {a} a
SELECT k, v FROM {a} a WHERE v >= ALL (SELECT w FROM {r} r WHERE r.k = a.k) AND k < SOME (SELECT w FROM {r} r)
SELECT k, v FROM {a} a WHERE v > (SELECT AVG(w) FROM {r} r)
SELECT k, v FROM {a} a WHERE v * 2 <= 1.5 * (SELECT MAX(w) FROM {r} r WHERE r.k = a.k)
SELECT k, v FROM {a} a WHERE v = (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k)
SELECT k, v FROM {a} a WHERE COALESCE((SELECT SUM(w) FROM {r} r WHERE r.k = a.k), 0) < v
SELECT k, (SELECT COUNT(w) + a.v FROM {r} r WHERE r.k = a.k), (SELECT SUM(w) FROM {r} r WHERE r.k = a.k + 1 AND a.v > 1) FROM {a} a
SELECT k, (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k HAVING COUNT(*) < 2) FROM {a} a
SELECT k, v, v IN (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k HAVING MAX(w) IS DISTINCT FROM 1) FROM {a} a
SELECT k FROM {a} a WHERE EXISTS (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k)
SELECT k FROM {a} a WHERE NOT EXISTS (SELECT w FROM {r} r WHERE r.k = a.k GROUP BY w HAVING COUNT(*) > 1)
SELECT v, (SELECT COUNT(*) FROM {r} r WHERE r.w < a.v), (SELECT SUM(w * a.v) FROM {r} r WHERE r.k <> a.k) FROM {a} a
SELECT v, (SELECT COUNT(DISTINCT w) FILTER (WHERE k > 0) FROM {r} r WHERE r.w <= a.v OR a.v IS NULL) FROM {a} a
SELECT k, (SELECT w FROM {r} r WHERE r.k = a.k ORDER BY w DESC LIMIT 1), (SELECT 7 FROM {r} r WHERE r.k = a.k LIMIT 1) FROM {a} a
SELECT v, (SELECT w FROM {r} r WHERE r.w > a.v ORDER BY w LIMIT 1 OFFSET 1) FROM {a} a
SELECT k, (SELECT MAX(w) FROM {r} r WHERE r.k = a.k GROUP BY r.k), (SELECT DISTINCT k FROM {r} r WHERE r.k >= a.k AND r.k < a.k + 1) FROM {a} a
SELECT k, v FROM {a} a WHERE v IN (SELECT w FROM {r} r WHERE r.k = a.k UNION SELECT x FROM t WHERE t.k > a.k)
SELECT k, (SELECT COUNT(*) FROM (SELECT w FROM {r} r EXCEPT ALL SELECT x FROM t WHERE t.k = a.k) d) FROM {a} a
SELECT k FROM {a} a WHERE EXISTS (SELECT w FROM {r} r WHERE r.k <> a.k INTERSECT SELECT a.v)
SELECT k, v FROM {a} a WHERE EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k AND NOT EXISTS (SELECT 1 FROM t WHERE t.k = r.w AND t.x = a.v))
SELECT k, v FROM {a} a WHERE k IN (SELECT k FROM {r} r WHERE w >= (SELECT MIN(x) FROM t WHERE t.k = r.k))
SELECT k, (SELECT MAX(w) FROM {r} r WHERE w < (SELECT COUNT(*) FROM t WHERE t.x > a.v AND t.k IN (SELECT k FROM {r} z WHERE z.w <> a.k OR z.w = r.w))) FROM {a} a
SELECT k, (SELECT MIN(w) FROM {r} r) IN (SELECT x FROM t WHERE t.k = a.k) FROM {a} a
SELECT k, (SELECT COUNT(*) FROM {r} r JOIN t ON r.k = t.k AND t.x <> a.v WHERE r.w = a.k) FROM {a} a
SELECT k, (SELECT COUNT(t.k) * 100 + COUNT(*) FROM {r} r LEFT JOIN t ON r.k = t.k AND t.x > a.v) FROM {a} a
SELECT k, (SELECT COUNT(r.k) * 100 + COUNT(*) FROM (SELECT * FROM {r} r WHERE w <> a.k) r RIGHT JOIN t ON r.k = t.k) FROM {a} a
SELECT k, (SELECT COUNT(r.k) * 100 + COUNT(*) FROM (SELECT * FROM {r} r WHERE w <> a.v) r FULL JOIN t ON r.k = t.k) FROM {a} a
SELECT k, (SELECT a.v + 1), (SELECT 1 WHERE a.v > 1), k IN (VALUES (1), (2)), v NOT IN (SELECT a.k UNION ALL SELECT 3) FROM {a} a
SELECT k, CASE WHEN v > 100 THEN (SELECT w FROM {r} r) END FROM {a} a
SELECT k, ARRAY(SELECT w FROM {r} r WHERE r.k = a.k ORDER BY w) FROM {a} a
SELECT a.k, d.* FROM {a} a, LATERAL (SELECT w, w + a.v AS total FROM {r} r WHERE r.k = a.k) d
SELECT a.k, d.* FROM {a} a LEFT JOIN LATERAL (SELECT w, 1 AS one, a.v FROM {r} r WHERE r.k > a.k) d ON d.w <> a.v
SELECT a.k, d.* FROM {a} a, LATERAL (SELECT w FROM {r} r WHERE r.k = a.k ORDER BY w LIMIT 2) d
SELECT a.v, d.* FROM {a} a LEFT JOIN LATERAL (SELECT w, ABS(w - a.v) AS gap FROM {r} r ORDER BY gap, w LIMIT 2) d ON TRUE
SELECT a.k, d.* FROM {a} a, LATERAL (SELECT COUNT(*) AS n, MAX(w) AS most FROM {r} r WHERE r.k = a.k) d WHERE d.n <> 1
SELECT a.k, d.* FROM {a} a LEFT JOIN LATERAL (SELECT COUNT(*) AS n FROM {r} r WHERE r.k = a.k) d ON d.n < a.v
SELECT a.v, d.* FROM {a} a, LATERAL (SELECT k, COUNT(*) FROM {r} r WHERE r.w > a.v GROUP BY k) d
SELECT a.v, d.* FROM {a} a, LATERAL (SELECT k, COUNT(*) FROM {r} r WHERE r.w > a.v GROUP BY ROLLUP (k)) d
SELECT a.v, d.* FROM {a} a, LATERAL (SELECT w, RANK() OVER (ORDER BY w) FROM {r} r WHERE r.w <> a.v) d
SELECT a.k, d.*, e.* FROM {a} a, LATERAL (SELECT a.v * 2 AS twice) d, LATERAL (SELECT w FROM {r} r WHERE r.w = d.twice) e
SELECT a.k, u.* FROM {a} a, UNNEST(ARRAY[a.k, a.v]) WITH ORDINALITY AS u (n, place) WHERE a.v > 0 AND n > 0
SELECT a.k, u.* FROM {a} a LEFT JOIN UNNEST(CASE WHEN v > 1 THEN ARRAY[k, v] END) AS u (n) ON TRUE
SELECT a.k, u.* FROM {a} a LEFT JOIN UNNEST(ARRAY[k, v], ARRAY[v]) AS u (n, m) ON n > 1
SELECT k, (SELECT SUM(n) FROM UNNEST(ARRAY[a.k, a.v]) AS u (n) WHERE n IN (SELECT w FROM {r} r)) FROM {a} a
SELECT a.k, c.name FROM {a} a LEFT JOIN (VALUES (1, 'one'), (2, 'two'), (NULL, 'none')) AS c (k, name) ON a.k IS NOT DISTINCT FROM c.k
SELECT a.v, r.w FROM {a} a LEFT JOIN {r} r ON r.w BETWEEN a.v - 1 AND a.k
SELECT a.v, r.w FROM {a} a JOIN {r} r ON r.k = a.k AND r.w < a.v + 0.5
SELECT a.v, r.w FROM {a} a JOIN {r} r ON r.k = a.k AND r.w IN (SELECT x FROM t WHERE t.k <> a.v)
SELECT a.v, r.w FROM {a} a LEFT JOIN {r} r ON r.k = a.k AND r.w IN (SELECT x FROM t) AND a.v > (SELECT MIN(x) FROM t)
SELECT a.v, r.w FROM {a} a LEFT JOIN {r} r ON r.k = a.k AND r.w = (SELECT MAX(w) FROM {r} z WHERE z.k = a.k)
SELECT a.v, r.w FROM {a} a LEFT JOIN {r} r ON EXISTS (SELECT 1 FROM t WHERE t.k = a.k AND t.x = r.w)
WITH big AS (SELECT k, w FROM {r} r WHERE w > 0) SELECT k FROM {a} a WHERE k IN (SELECT k FROM big) AND v NOT IN (SELECT w FROM big WHERE big.k = a.k)
SELECT k, v FROM {a} a WHERE k IN (SELECT k FROM {r} r GROUP BY k HAVING COUNT(*) >= v)
SELECT a.k, d.v, d.n FROM {a} a, LATERAL (SELECT a.v, COUNT(*) AS n FROM {r} r WHERE r.k = a.k HAVING SUM(w) > a.v) d
SELECT a.k, d.* FROM {a} a LEFT JOIN LATERAL (SELECT w FROM {r} r WHERE r.k = a.k) d ON EXISTS (SELECT 1 FROM t WHERE t.k = a.v AND t.x = d.w)
SELECT k FROM {a} a WHERE (k, v) = ANY (SELECT k, w FROM {r} r) OR (k, v) <> ALL (SELECT k, x FROM t)
-- From here on, the outer rows need a window.
SELECT a.v, r.w FROM {a} a FULL JOIN {r} r ON r.k IS NOT DISTINCT FROM a.k AND r.w >= a.v AND a.v > 0
SELECT a.v, r.w FROM {a} a RIGHT JOIN {r} r ON r.w <> a.v AND (a.k = r.k OR a.k IS NULL)
SELECT a.v, r.w FROM {a} a RIGHT JOIN {r} r ON EXISTS (SELECT 1 FROM t WHERE t.k = a.k AND t.x = r.w)
SELECT a.v, r.w FROM {a} a FULL JOIN {r} r ON a.k + r.k IN (SELECT x FROM t)
SELECT k, COUNT(*) FROM {a} a GROUP BY k HAVING COUNT(*) >= (SELECT COUNT(*) FROM {r} r WHERE r.k = a.k)
SELECT v, (SELECT SUM(w) FROM {r} r WHERE r.k < a.v), SUM((SELECT MAX(w) FROM {r} r WHERE r.k = a.k)) FROM {a} a GROUP BY v
SELECT k, w FROM {r} r WHERE NOT EXISTS (SELECT 1 FROM {a} a WHERE a.k = r.k)
SELECT k, (SELECT COUNT(*) FROM {a} a WHERE a.v > r.w) FROM {r} r
SELECT k, v FROM {a} a WHERE v = (SELECT MAX(v) FROM {a} z WHERE z.k = a.k)
SELECT k, v FROM {a} a ORDER BY (SELECT COUNT(*) FROM {r} r WHERE r.w = a.v), k, v LIMIT 2
SELECT (SELECT COUNT(*) FROM {a} a), (SELECT MAX(w) FROM {r} r)
SELECT v, k FROM {a} a GROUP BY v, k HAVING EXISTS (SELECT 1 FROM {r} r WHERE r.k = a.k) AND v IN (SELECT x FROM t WHERE t.k <> a.v)
