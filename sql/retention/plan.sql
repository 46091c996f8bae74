-- The runs that began before the cut, as process-runs.sql has them. One `is_needed` if it went on after the cut, or
-- is among the latest of its process at the horizon.
CREATE OR REPLACE TABLE tmp_old_run @delta AS
WITH reports AS (
  SELECT process_id, coalesce(run_id, write_key) AS run_id, first_seen, last_seen, 'running' AS state,
    CAST(NULL AS STRING) AS full_refresh, @is_stated(origin) AS is_stated, false AS reported
  FROM write_log WHERE first_seen <= :horizon
  UNION ALL
  SELECT process_id, run_id, first_seen, last_seen, 'running', NULL, false, false
  FROM read_log WHERE run_id IS NOT NULL AND first_seen <= :horizon
  UNION ALL
  SELECT process_id, run_id, nullif(started_at, 0), last_seen, state, full_refresh, false, true FROM run
),
runs AS (
  SELECT process_id, run_id, coalesce(min(first_seen), 0) AS started, max(last_seen) AS ended, @latest_state AS state,
    max(full_refresh) AS full_refresh, bool_or(is_stated) AS is_stated, bool_or(reported) AS reported,
    max(CASE WHEN reported THEN last_seen END) - min(CASE WHEN reported THEN first_seen END) > @one_day AS is_long
  FROM reports GROUP BY process_id, run_id
)
SELECT process_id, run_id, state IN ('failed', 'cancelled') AS failed, coalesce(is_long, false) AS is_long,
  CASE WHEN state = 'succeeded' THEN full_refresh END AS full_refresh, is_needed
FROM (
  -- One more than is listed, which tells that there are more.
  SELECT *, ended >= :cut
    OR row_number() OVER (PARTITION BY process_id, is_stated ORDER BY started DESC, run_id) <= :runs_kept + 1 AS is_needed
  FROM runs WHERE started <= :horizon
) ranked
WHERE started < :cut AND (reported OR is_needed);

-- What becomes of each old row of the write log. Writes are alike if they state the same and are judged the same, so
-- the last of a kind ends and upholds all that the others do, whatever facts come later. Of those alike in one slice
-- of time the last stays, as one long write that starts with the first. Spans derived from that lack no time.
-- The slices are those in which the audit of personal data reads the log (sliced.sql), and each keeps its first and
-- last time, so the audit finds the same.
CREATE OR REPLACE TABLE tmp_old_write @delta AS
WITH judged_parts AS (
  SELECT w.*, CASE WHEN r.full_refresh IS NULL THEN w.write_key ELSE w.run_id END AS whole_key,
    concat_ws('/', w.origin, CAST(w.replaces AS STRING), s.verdict, CASE WHEN r.failed THEN 'failed' END,
      CASE WHEN r.is_long THEN 'long' END, r.full_refresh, CASE WHEN r.is_needed THEN r.run_id END) AS judged,
    was_read.write_key IS NULL AS is_unread, w.last_seen < :cut AND w.revision >= 0 AS is_old
  FROM write_log w
  LEFT JOIN (
    SELECT statement_id, max(CASE WHEN failed THEN 'failed' ELSE type END) AS verdict FROM statement
    WHERE (started_at < :cut + 2 * @write_reach OR started_at = @open_end) AND (failed OR type IN ('CREATE', 'REPLACE', 'DROP'))
    GROUP BY statement_id
  ) s ON s.statement_id = w.statement_id
  LEFT JOIN tmp_old_run r ON r.process_id = w.process_id AND r.run_id = coalesce(w.run_id, w.write_key)
  LEFT JOIN (SELECT DISTINCT scope_id, process_id, write_key FROM write_log WHERE origin = 'sql' AND last_seen < :cut + @write_reach) was_read
    ON was_read.scope_id = w.scope_id AND was_read.process_id = w.process_id AND was_read.write_key = w.write_key
  WHERE w.last_seen < :cut + @write_reach
),
-- The audit slices the writes whose SQL was not read on their own, and neither set while it has at most :slices.
widths AS (
  SELECT scope_id, is_unread, @slice_width(max(last_seen) - min(first_seen)) AS width,
    max(CASE WHEN place <= :slices + 1 THEN last_seen END) AS whole_until
  FROM (
    SELECT scope_id, is_unread, first_seen, last_seen, row_number() OVER (PARTITION BY scope_id, is_unread ORDER BY last_seen) AS place
    FROM judged_parts WHERE is_old
  ) counted GROUP BY scope_id, is_unread
),
parts AS (
  SELECT p.*, xxhash64(p.scope_id, p.process_id, p.whole_key) AS write_id, NOT p.is_old OR p.last_seen <= e.whole_until AS is_whole,
    xxhash64(p.scope_id, p.process_id, p.links, p.origin, p.is_unread, floor(p.last_seen / e.width)) AS cell
  FROM judged_parts p LEFT JOIN widths e ON e.scope_id = p.scope_id AND e.is_unread = p.is_unread
),
writes AS (
  SELECT coalesce(a.same_as, w.scope_id) AS dataset_id, coalesce(a.part = 'staging', false) AS is_staging, w.write_id,
    w.first_seen, w.last_seen, w.version, w.cells, w.is_whole, CASE WHEN w.last_seen < :cut THEN w.kind ELSE w.write_id END AS kind
  FROM (
    SELECT scope_id, write_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen, min(version) AS version,
      @digest(cell, 0, 0) AS cells, bool_or(is_whole) AS is_whole,
      xxhash64(scope_id, process_id, @digest(links, judged, 0), max_by(links, nullif(revision, 0))) AS kind
    FROM parts GROUP BY scope_id, process_id, write_id
  ) w
  LEFT JOIN (@aliases) a ON a.node_id = w.scope_id
),
-- When the latest spans of each link began and ended, and when provenance will ask what a dataset was. No write is
-- folded across such a time, so those stay exact.
turns AS (
  SELECT scope_id, explode(array(valid_from, valid_to)) AS turned_at FROM (
    SELECT *, row_number() OVER (PARTITION BY scope_id, link_id, process_id ORDER BY valid_from DESC) AS age
    FROM span WHERE retired IS NULL AND scope_id >= 0 AND valid_from < :cut
  ) ranked WHERE age <= :spans_kept
  UNION ALL
  SELECT dataset_id, read_at FROM tmp_read_time
),
in_eras AS (
  SELECT * FROM (
    SELECT *, max(turned_at) OVER (PARTITION BY dataset_id ORDER BY last_seen) AS era FROM (
      SELECT *, CAST(NULL AS BIGINT) AS turned_at FROM writes
      UNION ALL
      SELECT DISTINCT scope_id, false, NULL, turned_at, turned_at, 0, NULL, false, NULL, turned_at FROM turns WHERE turned_at < :cut
    ) both_kinds
  ) dated WHERE write_id IS NOT NULL
),
-- Whether a write to a staging table replaces the table depends on the next write, so the two stay or go together.
paired AS (
  SELECT *, xxhash64(kind, CASE WHEN is_staging AND lead(last_seen) OVER in_order <= last_seen + @one_day
      THEN lead(kind) OVER in_order END) AS whole_kind
  FROM in_eras
  WINDOW in_order AS (PARTITION BY dataset_id ORDER BY last_seen, is_staging DESC, write_id)
),
sliced AS (
  SELECT dataset_id, is_staging, write_id, first_seen, last_seen,
    CASE WHEN is_whole OR era >= first_seen
      OR row_number() OVER (PARTITION BY whole_kind ORDER BY last_seen DESC, write_id) = 1
      OR row_number() OVER (PARTITION BY whole_kind ORDER BY first_seen, write_id) = 1
      OR row_number() OVER (PARTITION BY whole_kind ORDER BY version, first_seen, write_id) = 1
    THEN write_id ELSE xxhash64(whole_kind, era, cells) END AS slice
  FROM paired
),
fates AS (
  SELECT write_id, xxhash64(slice, after) AS bundle,
    row_number() OVER (PARTITION BY slice, after ORDER BY last_seen DESC, write_id DESC) AS recency,
    count(*) OVER (PARTITION BY slice, after) > 1 AS is_bundled
  FROM (
    SELECT *, lag(CASE WHEN is_staging THEN slice END)
      OVER (PARTITION BY dataset_id ORDER BY last_seen, is_staging DESC, write_id) AS after
    FROM sliced
  ) followed
),
-- A stream's one write is stated again with each event.
restated AS (
  SELECT scope_id, process_id, write_key, revision, version FROM (
    SELECT *, lag(first_seen) OVER in_order <= first_seen AND lead(last_seen) OVER in_order >= last_seen AS is_between
    FROM parts WHERE origin = 'openlineage' AND NOT is_whole
    WINDOW in_order AS (PARTITION BY write_id, write_key, cell, replaces ORDER BY revision, last_seen)
  ) compared WHERE is_between
),
fated AS (
  SELECT p.scope_id, p.process_id, p.write_key, p.revision, p.version, p.last_seen, p.run_id, p.statement_id, p.write_id, f.recency,
    row_number() OVER (PARTITION BY f.bundle, p.cell ORDER BY p.last_seen DESC, f.recency) = 1 AS is_last,
    CASE WHEN f.is_bundled THEN nullif(min(p.first_seen) OVER (PARTITION BY f.bundle, p.cell), p.first_seen) END AS new_start
  FROM parts p JOIN fates f ON f.write_id = p.write_id
)
SELECT p.scope_id, p.process_id, p.write_key, p.revision, p.version, p.last_seen, p.run_id, p.statement_id,
  k.write_id IS NULL AND p.recency > 1 AS write_goes, (k.write_id IS NULL AND p.recency > 1) OR r.version IS NOT NULL AS goes, p.new_start
FROM fated p
-- Where writes overlap, a part of an earlier one may end its slice.
LEFT JOIN (SELECT DISTINCT write_id FROM fated WHERE is_last AND recency > 1) k ON k.write_id = p.write_id
LEFT JOIN restated r ON r.scope_id = p.scope_id AND r.process_id = p.process_id AND r.write_key = p.write_key
  AND r.revision = p.revision AND r.version = p.version;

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
