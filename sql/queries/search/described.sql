-- The tags, owners, comments and schemas at :at, as queries/attributes.sql gives them, that may differ from those
-- of version :since at :before. A value is null where nothing was known yet.
WITH touched AS (
  SELECT node_id, name FROM attribute
  WHERE version <= :version
    AND (version > :since OR (as_of > least(:at, :before) AND as_of <= greatest(:at, :before)))
    AND split_part(name, ':', 1) IN ('table_tags', 'column_tags', 'owner', 'comment', 'columns', 'reported_columns')
),
judged AS (
  SELECT a.node_id, a.name, a.value, a.as_of, @describes_then AND (a.as_of <= :at OR NOT @is_mark(a.name)) AS describes
  FROM (SELECT * FROM attribute SEMI JOIN touched USING (node_id, name) WHERE version <= :version) a
  JOIN node n ON n.id = a.node_id
)
SELECT node_id, name, CASE WHEN describes THEN value END AS value FROM (
  SELECT *,
    row_number() OVER (PARTITION BY node_id, name ORDER BY describes DESC, as_of > :at, abs(as_of - :at), value DESC) AS nearest
  FROM judged
) ranked
WHERE nearest = 1;
