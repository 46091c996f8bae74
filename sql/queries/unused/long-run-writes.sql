-- The lists of links that the long runs of :processes stated from :earliest on, or in batches after :since.
WITH wanted AS (@ids(:processes))
SELECT DISTINCT process_id, run_id, links FROM (
  SELECT process_id, run_id, links FROM write_log WHERE version <= :since AND first_seen <= :at AND last_seen >= :earliest
  UNION ALL
  SELECT process_id, run_id, links FROM write_log WHERE @is_new AND first_seen <= :at
) writes
SEMI JOIN wanted ON wanted.id = process_id
SEMI JOIN (@long_runs(wanted)) long_runs USING (process_id, run_id);
