-- The events of an import, on its scratch DuckDB: each job's together, since they share bodies, and each run's in order.
-- Events restate the schemas of their datasets, and only the first and last of a streak can tell the store anything.
-- A schema that is stored already breaks a streak.
WITH reports AS (
  SELECT dataset, event_time, sum(DISTINCT digest) AS digests FROM (
    SELECT dataset, event_time, digest FROM spooled_event JOIN spooled_schema USING (body)
    UNION ALL
    SELECT dataset, event_time, -1 FROM stored_schema
  )
  GROUP BY dataset, event_time
),
turns AS (
  SELECT dataset, event_time FROM reports
  WINDOW in_time AS (PARTITION BY dataset ORDER BY event_time)
  QUALIFY digests IS DISTINCT FROM lag(digests) OVER in_time OR digests IS DISTINCT FROM lead(digests) OVER in_time
),
telling AS (
  SELECT DISTINCT body, event_time, true AS tells
  FROM spooled_event JOIN spooled_schema USING (body) JOIN turns USING (dataset, event_time)
)
SELECT run_id, process, event_type, event_time, body, assertions, tells IS NULL AS repeats_schemas
FROM spooled_event LEFT JOIN telling USING (body, event_time)
ORDER BY min(process) OVER (PARTITION BY run_id), run_id, event_time;
