-- Unity Catalog's writes whose text, with an id in a range, is to be read.
-- `links` are the write's own, and `all_links` its statement's.
WITH texts AS (
  SELECT x.statement_id, max(x.text_id) AS text_id, min(x.started_at) AS started_at, max(stale.version) AS changed_at
  FROM (@stale_statements) stale JOIN statement_text x ON x.statement_id = stale.statement_id
  WHERE x.text_id >= :first_text AND x.text_id < :next_text AND x.version <= :version
    AND (x.started_at BETWEEN :earliest - @write_reach AND :latest + @write_reach OR x.started_at = @open_end)
  GROUP BY x.statement_id
  -- Stubs have no readings. The version of their statement says how far they had been read.
  HAVING NOT @is_folded(x.statement_id) OR max(stale.version) > max(x.version)
),
parts AS (
  SELECT w.*, t.text_id, t.changed_at FROM write_log w JOIN texts t ON t.statement_id = w.statement_id
  WHERE w.origin = 'unity_catalog' AND w.version <= :version
    AND w.last_seen BETWEEN :earliest - 2 * @write_reach AND :latest + 2 * @write_reach
    AND (abs(w.last_seen - t.started_at) <= @write_reach OR t.started_at = @open_end OR @is_folded(t.statement_id))
),
subjects AS (
  SELECT w.*, s.all_links FROM (
    SELECT scope_id, process_id, write_key, max(text_id) AS text_id, max(changed_at) AS changed_at,
      min(first_seen) AS first_seen, max(last_seen) AS last_seen, max(run_id) AS run_id,
      max(statement_id) AS statement_id, max(actor) AS actor, array_join(collect_set(links), ',') AS links
    FROM parts GROUP BY scope_id, process_id, write_key
  ) w
  JOIN (SELECT statement_id, array_join(collect_set(links), ',') AS all_links FROM parts GROUP BY statement_id) s
    ON s.statement_id = w.statement_id
)
@due_subjects;
