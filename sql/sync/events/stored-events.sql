-- What is stored of the given runs. A streaming job repeats one event for months, so of the events that differ
-- only in time, just the first and the last are read.
SELECT run_id, process, event_type, body_digest, min(event_time) AS first_time, max(event_time) AS last_time
FROM run_event
WHERE run_key IN (@ids(:run_keys))
GROUP BY run_id, process, event_type, body_digest;
