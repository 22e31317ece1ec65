-- When and where do the buses crawl? For each hour, the routes whose buses averaged under 7 miles an hour.
--
--   ./felucca run examples/sql/buses.sql                          on a small made-up file
--   ./felucca run -D file=positions.csv examples/sql/buses.sql    on yours
--
-- The file needs these columns, by name, and may have others. Capital Metro's vehicle positions for Austin have them.
-- They are grouped by trip and not by time, so the watermark lets a row come up to 17 hours out of order.
CREATE STREAM buses (
    route_id VARCHAR,
    speed DOUBLE,
    timestamp TIMESTAMP,
    WATERMARK FOR timestamp AS timestamp - INTERVAL '17' HOUR
) WITH (connector = 'file', path = ${file:-./made-up-buses.csv});

SELECT WINDOW_START() AS hour_utc, route_id, ROUND(AVG(speed), 1) AS mph, COUNT(*) AS positions
FROM buses [RANGE 1 HOUR SLIDE 1 HOUR]
GROUP BY route_id
HAVING COUNT(*) >= 20 AND AVG(speed) < 7
ORDER BY mph, route_id;
