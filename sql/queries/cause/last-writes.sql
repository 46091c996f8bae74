-- The last write of each process to some datasets, each up to its own time. :wanted lists `key:scope:process:time`.
WITH wanted AS (
  SELECT CAST(split_part(item, ':', 1) AS INT) AS wanted_key, CAST(split_part(item, ':', 2) AS INT) AS scope_id,
    CAST(split_part(item, ':', 3) AS INT) AS process_id, CAST(split_part(item, ':', 4) AS BIGINT) AS read_at
  FROM (SELECT explode(split(:wanted, ',')) AS item) items
)
SELECT * FROM (
  SELECT x.wanted_key, least(w.last_seen, x.read_at) AS written, w.run_id, @is_folded(w.write_key) AS is_stub,
    CASE WHEN NOT @is_folded(w.statement_id) THEN w.statement_id END AS statement_id,
    w.last_seen > x.read_at AND w.last_seen < t.until AS stands_for_many,
    row_number() OVER (PARTITION BY x.wanted_key ORDER BY w.last_seen DESC, w.write_key) AS recency
  FROM write_log w JOIN wanted x ON x.scope_id = w.scope_id AND x.process_id = w.process_id
  CROSS JOIN (@tallied_until) t
  WHERE w.version <= :version AND w.last_seen BETWEEN :earliest AND :latest AND w.first_seen <= x.read_at
) ranked
WHERE recency = 1;
