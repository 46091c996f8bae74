-- The earliest time in a period at which the batches after a version can have changed which writes took effect.
SELECT min(changed_at) AS changed_at FROM (
  SELECT min(last_seen) AS changed_at FROM write_log
  WHERE version > :since AND @in_period(last_seen) AND origin IN ('unity_catalog', 'openlineage', 'dbt')
  UNION ALL SELECT min(started_at) FROM statement WHERE failed AND @is_new AND started_at >= :earliest - @write_reach
) changes;
