-- The rules of lib/graph/shown-spans.ts and lib/graph/column-twins.ts, for every time at once.
WITH merged AS (@aliases),
stated AS (
  SELECT s.link_id, s.process_id, s.valid_from, s.valid_to, s.kind, s.has_columns, s.through_view,
    coalesce(a.same_as, s.source_id) AS source_id, coalesce(b.same_as, s.target_id) AS target_id
  FROM (@standing_spans) s LEFT JOIN merged a ON a.node_id = s.source_id LEFT JOIN merged b ON b.node_id = s.target_id
  WHERE s.kind NOT IN ('listed', 'derived', 'partly_derived')
),
-- At each time: how many column spans join two datasets for one process, and whether its statement had gaps.
counted AS (
  SELECT source_id, target_id, process_id, since,
    sum(sum(CASE WHEN explains AND NOT through_view THEN step ELSE 0 END)) OVER so_far AS plain,
    sum(sum(CASE WHEN explains THEN step ELSE 0 END)) OVER so_far AS in_all,
    sum(sum(CASE WHEN kind = 'unexplained' THEN step ELSE 0 END)) OVER so_far AS doubts
  FROM (
    SELECT *, CASE WHEN step = 1 THEN valid_from ELSE valid_to END AS since,
      has_columns AND kind <> 'unexplained' AND NOT (source_id = target_id AND kind IN ('indirect', 'table')) AS explains
    FROM stated CROSS JOIN (SELECT 1 AS step UNION ALL SELECT -1) steps
  ) ends
  GROUP BY source_id, target_id, process_id, since
  WINDOW so_far AS (PARTITION BY source_id, target_id, process_id ORDER BY since)
),
stretches AS (
  SELECT *, lead(since) OVER (PARTITION BY source_id, target_id, process_id ORDER BY since) AS next_since
  FROM (
    SELECT *, lag(evidence) OVER (PARTITION BY source_id, target_id, process_id ORDER BY since) AS earlier
    FROM (
      SELECT *, CASE WHEN doubts > 0 OR in_all = 0 THEN 'none' WHEN plain > 0 THEN 'columns' ELSE 'view' END AS evidence
      FROM counted
    ) judged
  ) compared
  WHERE earlier IS DISTINCT FROM evidence
),
-- A read without columns ends once its process makes a flow from that dataset which outlasts the read's start.
fed AS (
  SELECT *, min(CASE WHEN kind IN ('direct', 'indirect', 'table') THEN valid_from END) OVER (
    PARTITION BY source_id, process_id ORDER BY CASE WHEN kind = 'read' THEN valid_from + 1 ELSE valid_to END DESC
  ) AS fed_from
  FROM stated
  WHERE kind IN ('direct', 'indirect', 'table', 'read')
),
shown AS (
  SELECT s.link_id, s.source_id, s.target_id, s.process_id, s.kind, s.has_columns,
    s.through_view OR coalesce(t.evidence = 'view', false) AS through_view,
    greatest(s.valid_from, t.since) AS valid_from,
    least(s.valid_to, t.next_since, CASE WHEN t.since IS NOT NULL AND s.kind = 'read' THEN s.fed_from END) AS valid_to
  FROM fed s
  LEFT JOIN (SELECT id FROM node WHERE name LIKE 'declared://%') declarations ON declarations.id = s.process_id
  LEFT JOIN stretches t ON t.source_id = s.source_id AND t.target_id = s.target_id AND t.process_id = s.process_id
    AND NOT s.has_columns AND declarations.id IS NULL
  WHERE NOT (s.source_id = s.target_id AND s.kind IN ('indirect', 'table'))
    AND (t.evidence IS NULL OR t.evidence = 'none' OR (t.evidence = 'view' AND NOT s.through_view))
),
seams AS (@stitched_nodes),
seam_pairs AS (
  SELECT node_id, split_part(pair, chr(31), 1) AS own, split_part(pair, chr(31), 2) AS other
  FROM (SELECT node_id, explode(split(renames, chr(30))) AS pair FROM seams WHERE renames <> '') packed
),
-- The renames of two rules or merges in a row are followed.
stitched_names AS (
  SELECT s.node_id, p.own, coalesce(onward.other, p.other) AS other
  FROM seams s JOIN seam_pairs p ON p.node_id = s.node_id
  LEFT JOIN seam_pairs onward ON onward.node_id = s.same_as AND onward.own = p.other
  UNION ALL
  SELECT s.node_id, onward.own, onward.other FROM seams s JOIN seam_pairs onward ON onward.node_id = s.same_as
  ANTI JOIN seam_pairs p ON p.node_id = s.node_id AND p.own = onward.own
),
renames AS (
  SELECT place, substring(max(lpad(CAST(seen_at AS STRING), 16, '0') || next_place), 17) AS next_place
  FROM (
    SELECT e.seen_at, CAST(coalesce(a.same_as, e.node_id) AS STRING) || ' ' || coalesce(x.other, e.column_name) AS place,
      CAST(coalesce(b.same_as, e.same_as) AS STRING) || ' ' || coalesce(y.other, e.same_as_column) AS next_place
    FROM alias_evidence e LEFT JOIN merged a ON a.node_id = e.node_id LEFT JOIN merged b ON b.node_id = e.same_as
    LEFT JOIN stitched_names x ON x.node_id = e.node_id AND x.own = e.column_name
    LEFT JOIN stitched_names y ON y.node_id = e.same_as AND y.own = e.same_as_column
    WHERE e.column_name IS NOT NULL AND e.version <= :version
  ) declared
  GROUP BY place
),
-- Without recursion, which not every warehouse has: three renames in a row, or a ring of that many.
placed AS (
  SELECT c.*, CASE WHEN r3.next_place = c.place THEN least(c.place, r1.next_place, r2.next_place)
    WHEN r3.next_place = r1.next_place THEN least(r1.next_place, r2.next_place)
    ELSE coalesce(r3.next_place, r2.next_place, r1.next_place, c.place) END AS last_place
  FROM (
    SELECT c.id, c.spelling, c.listed, a.node_id IS NULL AS is_own, coalesce(a.same_as, c.dataset_id) AS dataset_id,
      CAST(coalesce(a.same_as, c.dataset_id) AS STRING) || ' ' || coalesce(x.other, c.name) AS place
    FROM dataset_column c LEFT JOIN merged a ON a.node_id = c.dataset_id
    LEFT JOIN stitched_names x ON x.node_id = c.dataset_id AND x.own = c.name
    WHERE c.version <= :version
  ) c
  LEFT JOIN renames r1 ON r1.place = c.place
  LEFT JOIN renames r2 ON r2.place = r1.next_place
  LEFT JOIN renames r3 ON r3.place = r2.next_place
),
twins AS (
  SELECT DISTINCT id, first_value(id) OVER by_merit AS twin, first_value(dataset_id) OVER by_merit AS dataset_id,
    first_value(spelling) OVER by_merit AS spelling
  FROM placed
  WINDOW by_merit AS (PARTITION BY last_place ORDER BY place <> last_place, NOT listed, NOT is_own, spelling, id)
),
names AS (@shown_names)
SELECT source_names.name AS source_dataset, a.spelling AS source_column,
  target_names.name AS target_dataset, b.spelling AS target_column, s.kind, process_names.name AS process,
  timestamp_millis(s.valid_from) AS valid_from,
  timestamp_millis(nullif(s.valid_to, @open_end)) AS valid_to, s.through_view
FROM shown s
LEFT JOIN edge e ON e.link_id = s.link_id
LEFT JOIN twins a ON a.id = e.source_column
LEFT JOIN twins b ON b.id = CASE WHEN s.kind <> 'read' THEN e.target_column END
JOIN names source_names ON source_names.id = coalesce(a.dataset_id, s.source_id)
JOIN names target_names ON target_names.id = coalesce(b.dataset_id, s.target_id)
LEFT JOIN names process_names ON process_names.id = s.process_id
WHERE s.valid_from < s.valid_to AND s.has_columns = (e.link_id IS NOT NULL) AND coalesce(a.twin <> b.twin, true)
