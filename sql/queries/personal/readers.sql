-- Who read some datasets from :since to :until, for its own sake or to write from it. Reads of none of :columns are
-- left out, unless they name no column at all. `named` and `days` are lists, which may repeat themselves.
WITH outgoing AS (
  SELECT l.id, l.source_id, l.target_id, l.has_columns FROM link l
  SEMI JOIN (@ids(:datasets)) datasets ON datasets.id = l.source_id
  ANTI JOIN (@ids(:views)) defined ON defined.id = l.target_id
  WHERE l.version <= :version AND l.kind IN ('direct', 'indirect', 'table')
),
link_columns AS (
  SELECT link_id, array_join(sort_array(collect_set(source_column)), ',') AS named
  FROM edge SEMI JOIN outgoing o ON o.id = link_id
  SEMI JOIN (@ids(:columns)) wanted ON wanted.id = source_column
  GROUP BY link_id
),
parts AS (
  SELECT scope_id, process_id, write_key, actor, links,
    greatest(first_seen, :since) AS first_seen, least(last_seen, :until) AS last_seen
  FROM write_log SEMI JOIN outgoing o ON o.target_id = scope_id
  WHERE version <= :version AND last_seen >= :since AND first_seen <= :until AND origin NOT IN ('declared', 'code')
),
split_writes AS (
  SELECT scope_id, process_id, write_key, true AS is_split FROM parts
  GROUP BY scope_id, process_id, write_key HAVING count(*) > 1
),
-- A job repeats itself, so whole writes that are alike go on as one, under the key of any of them.
alike AS (
  SELECT scope_id, process_id, min(write_key) AS write_key, actor, links,
    array_join(collect_set(CAST(floor(first_seen / @one_day) AS INT)), ',') AS days,
    min(first_seen) AS first_seen, max(last_seen) AS last_seen
  FROM parts LEFT JOIN split_writes USING (scope_id, process_id, write_key)
  GROUP BY scope_id, process_id, actor, links, CASE WHEN is_split THEN write_key END, CASE WHEN is_split THEN first_seen END
),
written AS (
  SELECT scope_id, process_id, write_key, actor, days, first_seen, last_seen, explode(split(links, ',')) AS listed_id
  FROM alike
),
visits AS (
  -- Only a dataset's own row has an exact `last_seen`.
  SELECT r.dataset_id, r.process_id, r.actor, false AS wrote, max(r.column_id) = -1 AS is_blind,
    array_join(sort_array(collect_set(wanted.id)), ',') AS named, CAST(NULL AS STRING) AS days,
    coalesce(min(CASE WHEN wanted.id IS NOT NULL THEN r.first_seen END), min(r.first_seen)) AS first_seen,
    max(CASE WHEN r.column_id = -1 AND r.last_seen <= :until THEN r.last_seen ELSE r.first_seen END) AS last_seen
  FROM read_log r
  SEMI JOIN (@ids(:datasets)) datasets ON datasets.id = r.dataset_id
  LEFT JOIN (@ids(:columns)) wanted ON wanted.id = r.column_id
  WHERE r.version <= :version AND r.first_seen BETWEEN :since AND :until
  GROUP BY r.dataset_id, r.process_id, r.actor, r.day
  UNION ALL
  SELECT l.source_id, w.process_id, max(w.actor), true, NOT bool_or(l.has_columns),
    array_join(sort_array(collect_set(c.named)), ','),
    min_by(w.days, w.first_seen), min(w.first_seen), max(w.last_seen)
  FROM written w
  JOIN outgoing l ON l.id = CAST(w.listed_id AS INT)
  LEFT JOIN link_columns c ON c.link_id = l.id
  GROUP BY l.source_id, w.scope_id, w.process_id, w.write_key
)
SELECT dataset_id, process_id, actor, is_blind, bool_or(wrote) AS wrote,
  coalesce(array_join(collect_set(named), ','), '') AS named,
  array_join(collect_set(coalesce(days, CAST(CAST(floor(first_seen / @one_day) AS INT) AS STRING))), ',') AS days,
  min(first_seen) AS first_seen, max(last_seen) AS last_seen
FROM visits WHERE is_blind OR named <> ''
GROUP BY dataset_id, process_id, actor, is_blind;
