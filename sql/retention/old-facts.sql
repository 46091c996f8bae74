-- The facts from before the cut that the batch :version brought. An attribute with no time has 0.
SELECT count(*) AS found FROM (
  SELECT version FROM write_log WHERE version = :version AND last_seen < :cut AND NOT @is_stated(origin)
  UNION ALL SELECT version FROM run_event WHERE version = :version AND event_time < :cut
  UNION ALL SELECT version FROM attribute WHERE version = :version AND as_of > 0 AND as_of < :cut
) facts;
