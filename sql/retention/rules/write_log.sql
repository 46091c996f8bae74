SELECT scope_id, process_id, write_key, revision, first_seen, last_seen, links, replaces, origin, run_id, statement_id, version,
  day, goes, new_revision, new_run, new_statement
FROM tmp_old_write WHERE goes OR folds
UNION ALL
-- A listing names every table of its catalog. Of those in a row that name the same, the first and last stay.
SELECT scope_id, process_id, write_key, revision, first_seen, last_seen, links, replaces, origin, run_id, statement_id, version,
  CAST(floor(first_seen / @one_day) AS INT), true, NULL, NULL, NULL
FROM (
  SELECT *, lag(links) OVER in_order = links AND lead(links) OVER in_order = links
    AND lag(replaces) OVER in_order = replaces AND lead(replaces) OVER in_order = replaces AS is_repeat
  FROM write_log WHERE origin = 'listing' AND last_seen < :cut
  WINDOW in_order AS (PARTITION BY scope_id, process_id ORDER BY last_seen, version)
) listings WHERE is_repeat;
