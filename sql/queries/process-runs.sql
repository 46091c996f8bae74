-- A process's latest runs up to a time, with the links that each wrote and the datasets that it read.
-- A process without runs, such as a notebook, has a run for each statement. A definition is no run.
WITH reports AS (
  SELECT coalesce(run_id, write_key) AS run_id, first_seen, last_seen, 'running' AS state, false AS reported, links,
    CAST(NULL AS INT) AS dataset_id
  FROM write_log WHERE process_id = :process AND version <= :version AND NOT @is_stated(origin) AND NOT @is_folded(write_key)
  UNION ALL
  SELECT run_id, first_seen, last_seen, 'running', false, NULL, dataset_id
  FROM read_log WHERE process_id = :process AND run_id IS NOT NULL AND version <= :version
  UNION ALL
  SELECT run_id, started_at, last_seen, CASE WHEN last_seen <= :at THEN state ELSE 'running' END, true, NULL, NULL
  FROM run WHERE process_id = :process AND started_at > 0 AND version <= :version
),
runs AS (
  SELECT run_id, min(first_seen) AS started, max(last_seen) AS ended,
    CASE WHEN bool_or(reported) THEN @latest_state END AS state,
    coalesce(array_join(collect_set(links), ','), '') AS links,
    coalesce(array_join(collect_set(dataset_id), ','), '') AS datasets
  FROM reports WHERE first_seen <= :at GROUP BY run_id
)
SELECT * FROM (SELECT *, row_number() OVER (ORDER BY started DESC, run_id) AS recency FROM runs) ranked
WHERE recency <= :limit
ORDER BY recency;
