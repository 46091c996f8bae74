-- The runs that began before the cut, as process-runs.sql has them. One `is_needed` if it went on after the cut, or
-- is among the latest of its process at :ranked_until, which is at most the horizon. One `is_open` if its end is yet
-- to be reported. An update that `may_judge` its writes by how it ended is needed for as long as their stubs are.
CREATE OR REPLACE TABLE tmp_old_run @delta AS
WITH begun AS (SELECT DISTINCT process_id, run_id FROM (@run_reports) r WHERE first_seen < :cut),
reports AS (
  SELECT * FROM (@run_reports) r WHERE first_seen <= :ranked_until
  UNION ALL
  SELECT * FROM (@run_reports) r SEMI JOIN begun USING (process_id, run_id) WHERE first_seen > :ranked_until
),
runs AS (
  SELECT process_id, run_id, coalesce(min(nullif(first_seen, 0)), 0) AS started, max(last_seen) AS ended, @latest_state AS state,
    max(full_refresh) AS full_refresh, bool_or(is_stated) AS is_stated, bool_or(reported) AS reported
  FROM reports GROUP BY process_id, run_id
)
SELECT process_id, run_id, is_needed, reported AND state = 'running' AS is_open, full_refresh IS NOT NULL
  OR (state IN ('failed', 'cancelled') AND startswith(n.name, 'pipeline:')) AS may_judge
FROM (
  -- One more than is listed, which tells that there are more.
  SELECT *, ended >= :cut
    OR row_number() OVER (PARTITION BY process_id, is_stated ORDER BY started DESC, run_id) <= :runs_kept + 1 AS is_needed
  FROM runs WHERE started <= :ranked_until
) ranked JOIN node n ON n.id = process_id
WHERE started < :cut AND (reported OR is_needed);

-- The old rows of writes that are whole, or that have gained a statement or a reading since they were folded.
CREATE OR REPLACE TABLE tmp_old_part @delta AS
SELECT * FROM (@old_parts) w WHERE NOT @is_folded(write_key)
UNION ALL
-- Spark would put the columns of a USING first.
SELECT * FROM (@old_parts) w SEMI JOIN (
  SELECT process_id, write_key FROM (@old_parts) stubs WHERE @is_folded(write_key) AND NOT @is_folded(statement_id)
  UNION
  SELECT process_id, write_key FROM reading WHERE @is_folded(write_key)
) reopened ON reopened.process_id = w.process_id AND reopened.write_key = w.write_key;

-- What stands for each old statement: one id for all that are judged alike, and that would be read alike.
-- `read_to` is the version up to which nothing new bears on its reading; 0 if a later release should read it again.
CREATE OR REPLACE TABLE tmp_old_statement @delta AS
WITH mark AS (SELECT CAST(coalesce(max(read_to), 0) AS INT) AS read_to FROM reading_mark),
parts AS (SELECT * FROM tmp_old_part WHERE origin <> 'sql' AND NOT @is_folded(statement_id)),
shapes AS (
  SELECT statement_id, @digest(scope_id, links, 0) AS shape
  FROM (SELECT DISTINCT statement_id, scope_id, links FROM parts) stated GROUP BY statement_id
),
verdicts AS (
  SELECT statement_id, max(CASE WHEN type IN ('CREATE', 'REPLACE', 'DROP') THEN type END) AS type, bool_or(failed) AS failed
  FROM statement WHERE started_at < :cut + 2 * @write_reach OR started_at = @open_end GROUP BY statement_id
),
texts AS (
  SELECT statement_id, max(text_id) AS text_id, max(version) AS version FROM statement_text
  WHERE started_at < :cut + 2 * @write_reach OR started_at = @open_end GROUP BY statement_id
),
readings AS (
  SELECT p.statement_id, bool_or(r.read_at IS NULL OR r.problem IS NOT NULL) AS has_gap, count(f.write_key) > 0 AS has_flows
  FROM (SELECT * FROM parts SEMI JOIN texts USING (statement_id)) p
  LEFT JOIN (@latest_readings(tmp_old_part)) r
    ON r.scope_id = p.scope_id AND r.process_id = p.process_id AND r.write_key = p.write_key
  -- From the log, since a pruning that stopped may have deleted the reading.
  LEFT JOIN (SELECT DISTINCT scope_id, process_id, write_key FROM tmp_old_part WHERE origin = 'sql') f
    ON f.scope_id = p.scope_id AND f.process_id = p.process_id AND f.write_key = p.write_key
  GROUP BY p.statement_id
)
SELECT s.statement_id, v.type, v.failed, v.statement_id IS NOT NULL AS is_told, x.text_id,
  coalesce(x.version > m.read_to, false) AS is_unread, CASE WHEN r.has_gap THEN 0 ELSE m.read_to END AS read_to,
  'folded:' || concat_ws(':', CASE WHEN r.has_flows THEN 'read' END, v.type, CASE WHEN v.failed THEN 'failed' END,
    CASE WHEN r.has_gap THEN 'gap' END, substring(md5(x.text_id || CAST(s.shape AS STRING)), 1, 14)) AS folded_id
FROM shapes s CROSS JOIN mark m
LEFT JOIN verdicts v ON v.statement_id = s.statement_id
LEFT JOIN texts x ON x.statement_id = s.statement_id
LEFT JOIN readings r ON r.statement_id = s.statement_id;

-- What becomes of each of those rows. A write `stays` whole if an answer can name it. Any other is folded to a stub,
-- which keeps its times, links and verdict, so all that is derived from the log stays exact whatever comes later.
-- A row `goes` only if others say all that it does.
CREATE OR REPLACE TABLE tmp_old_write @delta AS
WITH parts AS (
  SELECT p.*, s.folded_id, @is_folded(p.write_key) AS is_stub, p.last_seen < :cut AND p.revision >= 0 AS is_old,
    CASE WHEN r.is_needed THEN r.run_id END AS needed_run,
    -- A statement that is still to come finds its write by the key alone.
    coalesce((r.is_open AND p.origin = 'openlineage') OR s.is_unread OR (NOT s.is_told AND @folded_key(p.statement_id) <> @folded_key(p.write_key)), false) AS waits,
    bool_or(p.origin = 'sql') OVER (PARTITION BY p.scope_id, p.process_id, p.write_key) AS was_read
  FROM tmp_old_part p
  LEFT JOIN tmp_old_statement s ON s.statement_id = p.statement_id
  LEFT JOIN tmp_old_run r ON r.process_id = p.process_id AND r.run_id = coalesce(p.run_id, p.write_key)
),
whole AS (SELECT * FROM parts WHERE is_old AND NOT is_stub),
-- Provenance names the write that was the last of its process when the dataset was read.
traced AS (
  SELECT process_id, write_key FROM (
    SELECT *, min(read_at) OVER (PARTITION BY dataset_id ORDER BY first_seen DESC) AS next_read FROM (
      SELECT coalesce(a.same_as, w.scope_id) AS dataset_id, process_id, write_key, first_seen, CAST(NULL AS BIGINT) AS read_at,
        greatest(last_seen + 1, lead(first_seen, 1, @open_end) OVER (PARTITION BY scope_id, process_id ORDER BY first_seen, last_seen)) AS until
      FROM whole w LEFT JOIN (@aliases) a ON a.node_id = w.scope_id
      UNION ALL
      SELECT dataset_id, NULL, NULL, read_at, read_at, NULL FROM tmp_read_time
    ) timeline
  ) dated WHERE next_read < until
),
staying AS (
  SELECT process_id, write_key FROM parts WHERE waits OR NOT is_old
  UNION
  SELECT process_id, write_key FROM traced
  UNION
  SELECT process_id, write_key FROM (
    SELECT *, rank() OVER (PARTITION BY scope_id, process_id, origin, links, needed_run ORDER BY last_seen DESC) AS recency,
      rank() OVER (PARTITION BY scope_id, process_id, origin, links, needed_run ORDER BY first_seen) AS seniority,
      -- The audit of personal data counts rows to tell whether to slice them, and a stub may come to have one more.
      rank() OVER (PARTITION BY scope_id, was_read ORDER BY last_seen) AS place
    FROM whole
  ) ranked WHERE recency = 1 OR (seniority = 1 AND needed_run IS NOT NULL) OR place <= :writes_kept
),
fated AS (
  SELECT p.*, floor(min(p.first_seen) OVER (PARTITION BY p.process_id, p.write_key) / @one_day) AS day,
    k.write_key IS NOT NULL AS stays, startswith(n.name, 'pipeline:') AS is_update,
    CASE WHEN k.write_key IS NULL THEN coalesce(p.folded_id, p.statement_id) ELSE p.statement_id END AS new_statement
  FROM parts p JOIN node n ON n.id = p.process_id
  LEFT JOIN staying k ON k.process_id = p.process_id AND k.write_key = p.write_key
),
compared AS (
  SELECT *, row_number() OVER alike_in_order AS nth, max(revision) OVER alike AS new_revision,
    -- A stream's one write is stated again, and longer, with each event.
    row_number() OVER restated > :writes_kept AND lead(revision) OVER restated > revision AS is_restated
  FROM fated
  WINDOW alike AS (PARTITION BY scope_id, process_id, write_key, origin, links, replaces, first_seen, last_seen, new_statement),
    alike_in_order AS (PARTITION BY scope_id, process_id, write_key, origin, links, replaces, first_seen, last_seen, new_statement
      ORDER BY version, revision, statement_id),
    restated AS (PARTITION BY scope_id, process_id, write_key, origin, links, replaces, first_seen ORDER BY last_seen, revision, version)
)
SELECT scope_id, process_id, write_key, revision, first_seen, last_seen, links, replaces, origin, run_id, statement_id, version,
  CAST(day AS INT) AS day, stays,
  CASE WHEN is_stub THEN NOT stays AND nth > 1 ELSE is_old AND origin = 'openlineage' AND coalesce(is_restated, false) END AS goes,
  NOT stays AND (NOT is_stub OR new_revision > revision OR new_statement IS DISTINCT FROM statement_id) AS folds,
  CASE WHEN is_stub THEN new_revision ELSE revision END AS new_revision, new_statement,
  -- A pipeline's update judges its writes. Any other id that is the key as well would only take the key's space again.
  CASE WHEN is_update OR run_id <> write_key THEN run_id END AS new_run
FROM compared;

-- The old days that stay of each process's reads of a dataset. They stay whole, since a day without its columns
-- would pass for a read that named none.
CREATE OR REPLACE TABLE tmp_kept_read @delta AS
WITH old AS (SELECT * FROM read_log WHERE first_seen < :cut)
SELECT DISTINCT dataset_id, process_id, CAST(day AS INT) AS day FROM (
  SELECT dataset_id, process_id, explode(array(first_day, last_day, first_learnt)) AS day FROM (
    SELECT dataset_id, process_id, min(day) AS first_day, max(day) AS last_day,
      CAST(min(CAST(version AS BIGINT) * 1000000 + day) % 1000000 AS INT) AS first_learnt
    FROM old GROUP BY dataset_id, column_id, process_id, origin
    UNION ALL
    SELECT dataset_id, process_id, min(day), max(day), max(day)
    FROM old SEMI JOIN (SELECT process_id, run_id FROM tmp_old_run WHERE is_needed) needed USING (process_id, run_id)
    GROUP BY dataset_id, process_id, run_id
  ) ends
  UNION ALL
  SELECT dataset_id, process_id, max(day) FROM (
    SELECT dataset_id, process_id, day FROM old WHERE origin <> 'openlineage'
    GROUP BY dataset_id, process_id, day, actor HAVING max(column_id) = -1
  ) without_columns GROUP BY dataset_id, process_id
) days;
