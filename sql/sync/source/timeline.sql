-- A slice of job runs or pipeline updates. A row covers at most an hour of a run, and appears after that has ended.
SELECT * FROM (@source) source_rows
WHERE period_end_time >= CAST(:from_time AS TIMESTAMP) AND period_end_time < CAST(:to_time AS TIMESTAMP);
