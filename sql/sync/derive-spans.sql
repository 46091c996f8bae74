-- Each link of each write to a touched scope since its time. The replacements of a scope are numbered in order:
-- `replacement` is this write's own number, if it is one, and `passed` counts those up to its end.
CREATE OR REPLACE TABLE tmp_sighting @delta AS
WITH @judged_writes(tmp_touched, :touched_from),
numbered AS (
  SELECT *, sum(replaces) OVER (PARTITION BY scope_id ORDER BY last_seen) AS passed,
    CASE WHEN replaces = 1 THEN row_number() OVER (PARTITION BY scope_id, replaces ORDER BY last_seen) END AS replacement
  FROM replacing
)
SELECT DISTINCT w.scope_id, s.link_id, w.process_id, s.kind, s.flows, s.source_id, s.target_id, w.first_seen, w.last_seen,
  CAST(w.passed AS BIGINT) AS passed, w.replacement, w.reports_direct, w.reports_indirect, w.is_stated
FROM stated s JOIN numbered w USING (scope_id, part, process_id, whole_key);

-- The spans that should be stored and are not, and those that are and should not be.
CREATE OR REPLACE TABLE tmp_span @delta AS
WITH aliases AS (@aliases),
stored AS (
  SELECT s.*, t.since FROM span s JOIN tmp_touched t ON t.scope_id = s.scope_id WHERE s.retired IS NULL AND s.valid_to >= t.since
),
creations AS (
  SELECT l.node_id, t.scope_id, l.event, min(@seen_before) AS seen_before, min(l.happened_at) AS reset_at
  FROM lifecycle l
  LEFT JOIN aliases a ON a.node_id = l.node_id
  JOIN tmp_touched t ON t.scope_id = coalesce(a.same_as, l.node_id)
  LEFT JOIN aliases used ON used.node_id = l.used_as
  WHERE coalesce(a.part, 'whole') = 'whole' AND (l.event = 'created' OR (l.event = 'recreated'
    AND coalesce(used.same_as, l.used_as) = t.scope_id AND coalesce(used.part, 'whole') <> 'staging'))
  GROUP BY l.node_id, t.scope_id, l.event, coalesce(l.since, l.happened_at)
),
seen AS (
  SELECT scope_id, link_id, process_id, kind, source_id, target_id, first_seen, last_seen, passed, is_stated FROM tmp_sighting
  UNION ALL
  -- What held just before `since` counts as seen then, so that earlier writes need not be read.
  SELECT s.scope_id, s.link_id, s.process_id, l.kind, coalesce(a.same_as, l.source_id), l.target_id, s.valid_from,
    least(s.since, coalesce(c.seen_before, s.since)) - 1, 0, false
  FROM stored s JOIN link l ON l.id = s.link_id LEFT JOIN aliases a ON a.node_id = l.source_id
  LEFT JOIN creations c ON c.scope_id = s.scope_id AND c.reset_at = s.valid_to
  WHERE s.valid_from < s.since
),
replacements AS (SELECT DISTINCT scope_id, replacement, last_seen FROM tmp_sighting WHERE replacement IS NOT NULL),
-- A replacement spares the kinds of edge that it does not report, from the sources that it still reads.
spared AS (
  SELECT scope_id, source_id, 'direct' AS kind, replacement FROM tmp_sighting WHERE replacement > 0 AND flows AND NOT reports_direct
  UNION
  SELECT scope_id, source_id, 'indirect', replacement FROM tmp_sighting WHERE replacement > 0 AND flows AND NOT reports_indirect
  UNION
  SELECT scope_id, source_id, explode(array('direct', 'indirect', 'table')), replacement FROM tmp_sighting
  WHERE replacement > 0 AND kind = 'unpaired'
),
spared_until AS (
  SELECT *, 1 + max(replacement) OVER (PARTITION BY scope_id, source_id, kind, streak) AS ended_by
  FROM (
    SELECT *, replacement - row_number() OVER (PARTITION BY scope_id, source_id, kind ORDER BY replacement) AS streak FROM spared
  ) streaks
),
-- Creating a table again ends what was written to it: under its name, and by the paths where it lay before.
-- A location that another table had, as before a rename, holds that table's rows.
own_locations AS (
  SELECT node_id AS path_id, max(same_as) AS table_id, min(seen_at) AS seen_at FROM alias_evidence
  WHERE evidence = 'location' GROUP BY node_id HAVING count(DISTINCT same_as) = 1
),
reset_names AS (
  SELECT node_id AS target_id, scope_id, seen_before, reset_at FROM creations
  UNION
  SELECT a.node_id, c.scope_id, c.seen_before, c.reset_at
  FROM creations c
  JOIN own_locations o ON o.table_id = c.node_id AND (c.event = 'recreated' OR o.seen_at < c.seen_before)
  JOIN node location ON location.id = o.path_id
  JOIN aliases a ON a.same_as = c.scope_id
  JOIN node member ON member.id = a.node_id AND startswith(member.name || '/', location.name || '/')
),
resets AS (
  SELECT *, lag(seen_before, 1, -@open_end) OVER (PARTITION BY target_id ORDER BY seen_before, reset_at) AS previous
  FROM reset_names
),
ended AS (
  SELECT s.scope_id, s.link_id, s.process_id, s.first_seen,
    least(coalesce(r.last_seen, @open_end), coalesce(y.reset_at, z.reset_at, @open_end)) AS ends
  FROM seen s
  LEFT JOIN spared_until p
    ON p.scope_id = s.scope_id AND p.source_id = s.source_id AND p.kind = s.kind AND p.replacement = s.passed + 1
  LEFT JOIN replacements r ON r.scope_id = s.scope_id AND r.replacement = coalesce(p.ended_by, s.passed + 1)
  LEFT JOIN resets z
    ON z.target_id = s.target_id AND z.scope_id = s.scope_id AND z.previous <= s.last_seen AND s.last_seen < z.seen_before
  -- An export made between a table's drop and its return restates the edges of the table that was dropped.
  LEFT JOIN reset_names y ON y.target_id = s.target_id AND y.scope_id = s.scope_id
    AND y.seen_before <= s.last_seen AND s.last_seen < y.reset_at AND s.is_stated
),
-- Sightings whose intervals touch are one span.
opening AS (
  SELECT *, CASE WHEN first_seen <= max(ends) OVER (PARTITION BY scope_id, link_id, process_id ORDER BY first_seen, ends
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) THEN 0 ELSE 1 END AS opens
  FROM ended
),
islands AS (
  SELECT *, sum(opens) OVER (PARTITION BY scope_id, link_id, process_id ORDER BY first_seen, ends) AS island FROM opening
)
SELECT scope_id, link_id, process_id, valid_from, valid_to FROM (
  SELECT scope_id, link_id, process_id, min(first_seen) AS valid_from, max(ends) AS valid_to
  FROM islands GROUP BY scope_id, link_id, process_id, island
  UNION ALL
  SELECT scope_id, link_id, process_id, valid_from, valid_to FROM stored
) derived_and_stored
GROUP BY scope_id, link_id, process_id, valid_from, valid_to
HAVING count(*) = 1;

MERGE INTO span s USING tmp_span d
ON s.retired IS NULL AND s.scope_id = d.scope_id AND s.link_id = d.link_id AND s.process_id = d.process_id
  AND s.valid_from = d.valid_from AND s.valid_to = d.valid_to
WHEN MATCHED THEN UPDATE SET retired = :version
WHEN NOT MATCHED THEN INSERT (scope_id, link_id, process_id, valid_from, valid_to, version, retired)
  VALUES (d.scope_id, d.link_id, d.process_id, d.valid_from, d.valid_to, :version, NULL);

MERGE INTO replacement r USING (
  SELECT scope_id, happened_at FROM (
    SELECT DISTINCT scope_id, last_seen AS happened_at FROM tmp_sighting WHERE replacement IS NOT NULL
    UNION ALL
    SELECT DISTINCT s.scope_id, s.happened_at FROM replacement s JOIN tmp_touched t ON t.scope_id = s.scope_id
    WHERE s.retired IS NULL AND s.happened_at >= t.since AND s.happened_at >= :touched_from
  ) derived_and_stored
  GROUP BY scope_id, happened_at
  HAVING count(*) = 1
) d
ON r.retired IS NULL AND r.scope_id = d.scope_id AND r.happened_at = d.happened_at AND r.happened_at >= :touched_from
WHEN MATCHED THEN UPDATE SET retired = :version
WHEN NOT MATCHED THEN INSERT (scope_id, happened_at, version, retired) VALUES (d.scope_id, d.happened_at, :version, NULL);
