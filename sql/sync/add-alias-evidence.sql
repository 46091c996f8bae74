-- Locations and symlinks are restated with every write, so only their first sighting is kept.
INSERT INTO alias_evidence
WITH claimed AS (
  SELECT n.id AS node_id, o.id AS same_as, c.name AS evidence, c.name IN ('location', 'symlink') AS restated, c.as_of,
    @column_spelling(c.column_name) AS column_spelling, @column_spelling(c.same_as_column) AS same_as_spelling
  FROM tmp_claim c @named(n, c, node) @named(o, c, same_as)
  WHERE c.topic = 'alias'
),
earliest AS (
  SELECT node_id, same_as, evidence, restated, @fold_case(column_spelling) AS column_name,
    @fold_case(same_as_spelling) AS same_as_column, min(as_of) AS seen_at
  FROM claimed
  GROUP BY node_id, same_as, evidence, restated, column_spelling, same_as_spelling, CASE WHEN NOT restated THEN as_of END
)
SELECT e.node_id, e.same_as, e.evidence, e.column_name, e.same_as_column, e.seen_at, :version
FROM earliest e
ANTI JOIN alias_evidence o ON o.node_id = e.node_id AND o.same_as = e.same_as AND o.evidence = e.evidence
  AND o.column_name IS NOT DISTINCT FROM e.column_name AND o.same_as_column IS NOT DISTINCT FROM e.same_as_column
  AND (o.seen_at = e.seen_at OR (e.restated AND o.seen_at < e.seen_at));
