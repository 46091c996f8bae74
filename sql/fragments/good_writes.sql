-- The writes in the period that took effect. An OpenLineage or dbt run names its outputs as it starts, so there it must
-- have succeeded.
SELECT w.scope_id, w.process_id, coalesce(w.run_id, '') AS run_id, w.origin, w.last_seen
FROM (SELECT * FROM write_log WHERE @in_period(last_seen) AND origin = 'unity_catalog') w
ANTI JOIN (
  SELECT statement_id FROM statement WHERE failed AND version <= :version AND started_at >= :earliest - @write_reach
) s ON s.statement_id = w.statement_id
UNION ALL
SELECT w.scope_id, w.process_id, w.run_id, w.origin, w.last_seen
FROM (SELECT * FROM write_log WHERE @in_period(last_seen) AND origin IN ('openlineage', 'dbt')) w
SEMI JOIN (SELECT * FROM run WHERE @in_period(last_seen) AND state = 'succeeded') r
  ON r.process_id = w.process_id AND r.run_id = w.run_id AND r.last_seen = w.last_seen
