-- The newest fact of any kind in a period, the newest report on a flow, and how many `revisions` there
-- have been: statements on a pipeline or an update that change what its older facts mean.
SELECT max(newest) AS newest_fact, max(CASE WHEN is_report THEN newest END) AS newest_report,
  (SELECT count(*) FROM attribute WHERE name IN ('validation', 'continuous') AND version <= :version AND as_of <= :until) AS revisions
FROM (
  SELECT max(last_seen) AS newest, false AS is_report FROM write_log
  WHERE @in_period(last_seen) AND origin IN ('unity_catalog', 'openlineage', 'dbt')
  UNION ALL SELECT max(last_seen), false FROM run WHERE @in_period(last_seen)
  UNION ALL SELECT max(checked_at), false FROM check_result WHERE @in_period(checked_at)
  UNION ALL SELECT max(reported_at), true FROM flow_report WHERE @in_period(reported_at)
) kinds;
