-- Common table expressions over the writes to the scopes in {1}, each from its `since`, the earliest of which is {2}.
-- `stated` has each link of each write, and `replacing` each write, with whether it `replaces`.
aliases AS (@aliases),
members AS (
  SELECT scope_id, since, scope_id AS member_id, 'whole' AS part FROM {1} ANTI JOIN aliases ON node_id = scope_id
  UNION ALL
  SELECT scope_id, since, node_id, part FROM {1} JOIN aliases ON same_as = scope_id
),
logged AS (
  SELECT m.scope_id, m.since, m.part, w.process_id, w.write_key, w.first_seen, w.last_seen, w.links, w.replaces, w.origin,
    w.run_id, w.statement_id,
    -- A new reading of a statement's text supersedes the last, and not the lineage rows.
    -- Revision -1 only withdraws an early write; see lib/sync/early/writes.ts.
    w.revision = max(w.revision) OVER (PARTITION BY w.scope_id, w.process_id, w.write_key, w.origin)
      AND w.revision <> -1 AS is_current
  FROM write_log w JOIN members m ON m.member_id = w.scope_id AND w.last_seen >= m.since - @write_reach
  WHERE w.last_seen >= {2} - @write_reach
),
statements AS (
  SELECT statement_id, bool_or(type = 'REPLACE') AS replaces, bool_or(type = 'CREATE') AS creates, bool_or(failed) AS failed
  FROM statement SEMI JOIN logged USING (statement_id)
  WHERE started_at >= {2} - 2 * @write_reach AND (failed OR type IN ('CREATE', 'REPLACE'))
  GROUP BY statement_id
),
updates AS (
  SELECT process_id, run_id, @latest_state AS state, max(full_refresh) AS full_refresh
  FROM run SEMI JOIN (SELECT id FROM node WHERE startswith(name, 'pipeline:')) pipelines ON pipelines.id = process_id
  WHERE last_seen >= {2} - 2 * @write_reach OR last_seen = 0
  GROUP BY process_id, run_id
),
judged AS (
  SELECT w.*, defined.node_id IS NOT NULL AS is_defined, s.replaces AS replace_statement, s.creates, s.failed OR u.state IN ('failed', 'cancelled') AS failed,
    coalesce(u.state = 'succeeded' AND (u.full_refresh = '*'
      OR contains(u.full_refresh, '"' || n.name || '"')
      OR contains(u.full_refresh, '"' || substring_index(n.name, '.', -2) || '"')
      OR contains(u.full_refresh, '"' || substring_index(n.name, '.', -1) || '"')), false) AS full_refresh
  FROM logged w
  JOIN node n ON n.id = w.scope_id
  LEFT JOIN (SELECT DISTINCT node_id FROM attribute WHERE name = 'kind' AND @is_defined(value)) defined
    ON defined.node_id = w.scope_id
  LEFT JOIN statements s ON s.statement_id = w.statement_id
  LEFT JOIN updates u ON u.process_id = w.process_id AND u.run_id = w.run_id
  WHERE w.is_current
),
wholes AS (
  -- All the flows of a full refresh are one replacement.
  SELECT *, max(last_seen) OVER (PARTITION BY scope_id, part, process_id, whole_key) AS ended_at
  FROM (SELECT *, CASE WHEN full_refresh THEN run_id ELSE write_key END AS whole_key FROM judged) keyed
),
stated AS (
  SELECT w.*, l.id AS link_id, l.kind, l.target_id,
    coalesce(a.same_as, l.source_id) AS source_id, l.source_id <> l.target_id AS between_names,
    l.kind IN ('direct', 'indirect', 'table') AS flows
  FROM (SELECT *, explode(split(links, ',')) AS listed_id FROM wholes WHERE ended_at >= since) w
  JOIN link l ON l.id = CAST(w.listed_id AS INT)
  LEFT JOIN aliases a ON a.node_id = l.source_id
),
writes AS (
  SELECT scope_id, part, process_id, whole_key, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
    -- A row that names only a view may be an ALTER or OPTIMIZE of it, so a definition must have sources.
    -- A statement's text says for itself whether it replaces, and changes nothing in what the rows imply.
    coalesce(bool_or(full_refresh OR replace_statement OR (creates AND flows AND origin <> 'sql') OR (replaces AND origin <> 'unity_catalog'))
      OR (coalesce(bool_or(CASE WHEN origin <> 'sql' THEN replaces END), bool_or(is_defined)) AND bool_or(flows AND origin <> 'sql')), false)
      AND NOT coalesce(bool_or(failed), false) AS overwrites,
    -- Its rows all come from the same table, perhaps under a staging name, so they keep the sources they had.
    bool_or(flows) AND NOT bool_or(flows AND source_id <> scope_id) AS rewrites, bool_or(between_names) AS between_names,
    @reports('direct') AS reports_direct, @reports('indirect') AS reports_indirect,
    bool_or(@is_stated(origin)) AS is_stated
  FROM stated
  GROUP BY scope_id, part, process_id, whole_key
),
replacing AS (
  SELECT *, CASE WHEN overwrites AND NOT rewrites AND (part = 'whole' OR (part = 'staging'
    AND lead(CASE WHEN overwrites AND rewrites AND between_names THEN last_seen END)
      OVER (PARTITION BY scope_id, is_stated ORDER BY last_seen, rewrites, whole_key) <= last_seen + @one_day)) THEN 1 ELSE 0 END AS replaces
  FROM writes
)
