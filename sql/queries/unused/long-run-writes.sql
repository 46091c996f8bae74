-- The lists of links that some runs stated from :earliest on, or in batches after :since.
SELECT DISTINCT process_id, run_id, links FROM (
  SELECT process_id, run_id, links FROM write_log WHERE version <= :since AND first_seen <= :at AND last_seen >= :earliest
  UNION ALL
  SELECT process_id, run_id, links FROM write_log WHERE @is_new AND first_seen <= :at
) writes
SEMI JOIN (@texts(:runs, wanted_run)) wanted ON wanted_run = run_id;
