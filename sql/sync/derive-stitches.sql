-- Rules and merges apply only to names that no evidence leads elsewhere, so neither takes a path from its table.
CREATE OR REPLACE TABLE tmp_stitch @delta AS
WITH @followed_pointers,
-- A steward may not see where evidence takes the other dataset, so a merge follows it only within its schema.
strayed AS (
  SELECT a.id FROM after_16 a JOIN node was ON was.id = a.id JOIN node became ON became.id = a.next_id
  WHERE a.id <> a.next_id AND NOT (@is_catalog_name(was.name) AND was.metastore = became.metastore
    AND substring_index(was.name, '.', 2) = substring_index(became.name, '.', 2))
)
SELECT node_id, same_as, by_rule, rest, renames FROM (@rule_matches(stitch)) matches
ANTI JOIN strayed ON strayed.id = matches.same_as AND matches.by_rule = ''
ANTI JOIN tmp_pointer p ON p.id = matches.node_id AND p.next_id <> p.id
WHERE place = 1 AND same_as IS NOT NULL AND hindrance IS NULL;

-- Stores what changed, for those names and their own aliases.
INSERT INTO stitched
WITH @followed_pointers,
-- A rename for one table outranks one for all.
pairs AS (
  SELECT node_id, own, max_by(other, of_table) AS other FROM (
    SELECT node_id, rest, split_part(pair, chr(31), 1) AS of_table, split_part(pair, chr(31), 2) AS own,
      split_part(pair, chr(31), 3) AS other
    FROM (SELECT node_id, rest, explode(split(@fold_case(renames), chr(30))) AS pair FROM tmp_stitch WHERE renames <> '') packed
  ) unpacked
  WHERE of_table = '' OR of_table = @fold_case(rest)
  GROUP BY node_id, own
),
derived AS (
  SELECT sides.node_id, s.node_id AS via, s.same_as, s.by_rule, coalesce(p.renames, '') AS renames
  FROM (SELECT node_id, node_id AS via FROM tmp_stitch UNION SELECT id, next_id FROM after_16) sides
  JOIN tmp_stitch s ON s.node_id = sides.via
  LEFT JOIN (SELECT node_id, @packed(own || chr(31) || other) AS renames FROM pairs GROUP BY node_id) p ON p.node_id = s.node_id
)
SELECT coalesce(d.node_id, o.node_id), coalesce(d.via, -1), coalesce(d.same_as, -1), coalesce(d.by_rule, ''),
  coalesce(d.renames, ''), :version
FROM derived d FULL JOIN (@stitched_nodes) o ON o.node_id = d.node_id
WHERE d.via IS DISTINCT FROM o.via OR d.same_as IS DISTINCT FROM o.same_as OR d.by_rule IS DISTINCT FROM o.by_rule
  OR d.renames IS DISTINCT FROM o.renames;

MERGE INTO tmp_pointer p USING (
  SELECT n.id, coalesce(s.same_as, n.id) AS next_id, -row_number() OVER (ORDER BY n.metastore DESC, n.name DESC) AS preference
  FROM node n LEFT JOIN tmp_stitch s ON s.node_id = n.id
  SEMI JOIN (SELECT explode(array(node_id, same_as)) AS id FROM tmp_stitch) involved ON involved.id = n.id
) d ON p.id = d.id
WHEN MATCHED AND d.next_id <> d.id THEN UPDATE SET next_id = d.next_id
WHEN NOT MATCHED THEN INSERT (id, next_id, looseness, preference) VALUES (d.id, d.next_id, 0, d.preference);
