-- What the batches after :version have brought that a plan for that version should have known.
SELECT count(*) AS found FROM (
  SELECT version FROM write_log WHERE version > :version AND last_seen < :cut + @write_reach
  UNION ALL SELECT version FROM read_log WHERE version > :version AND first_seen < :cut
  UNION ALL SELECT version FROM run WHERE version > :version AND last_seen > 0 AND last_seen < :cut
  UNION ALL SELECT version FROM run_event WHERE version > :version AND event_time < :cut
  UNION ALL SELECT version FROM statement WHERE version > :version AND started_at < :cut + 2 * @write_reach
) late;
