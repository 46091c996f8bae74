-- Logs each write that says anything new. Rows of one write that came in different batches are not merged here:
-- each part is a row, and they are read together, so that a batch never reads stored edges.
INSERT INTO write_log
WITH written AS (
  SELECT scope_id, process_id, write_key, revision, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
    array_join(sort_array(collect_set(link_id)), ',') AS links, bool_or(replaces) AS replaces, max(origin) AS origin,
    max(run_id) AS run_id, max(statement_id) AS statement_id, max(actor) AS actor
  FROM tmp_stated WHERE scope_id IS NOT NULL
  GROUP BY scope_id, process_id, write_key, revision
)
SELECT w.*, :version
FROM written w
ANTI JOIN (SELECT * FROM write_log WHERE last_seen BETWEEN :window_start AND :window_end) o
  ON o.scope_id = w.scope_id AND o.process_id = w.process_id AND o.write_key = w.write_key AND o.revision = w.revision
  AND o.links = w.links AND o.first_seen <= w.first_seen AND o.last_seen >= w.last_seen
  AND o.replaces IS NOT DISTINCT FROM w.replaces
ORDER BY w.last_seen;
