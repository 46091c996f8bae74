-- A slice of the query history, less the statements that cannot write. A row appears when its statement ends,
-- which is at most two days after it starts.
SELECT * FROM (@source) source_rows
WHERE start_time >= CAST(:from_time AS TIMESTAMP) - INTERVAL 2 DAYS AND start_time < CAST(:to_time AS TIMESTAMP)
  AND coalesce(end_time, start_time) >= CAST(:from_time AS TIMESTAMP)
  AND coalesce(end_time, start_time) < CAST(:to_time AS TIMESTAMP)
  AND @may_write;
