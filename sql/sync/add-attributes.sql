-- Keeps each claimed attribute that differs from the value before it in time.
INSERT INTO attribute
WITH claimed AS (
  SELECT n.id AS node_id, c.name, c.value, c.as_of, c.exact FROM tmp_claim c @named(n, c, node) WHERE c.topic = 'attribute'
  UNION ALL
  -- Unity Catalog keeps names in lower case; other systems' names are shown as they were spelled.
  SELECT id, 'spelling', @node_spelling(spelled), 0, false
  FROM tmp_name WHERE NOT @is_catalog_name(spelled) AND NOT @is_path(spelled) AND spelled <> name
),
timeline AS (
  SELECT node_id, name, value, as_of, bool_or(exact) AS exact, bool_or(stored) AS stored FROM (
    SELECT *, false AS stored FROM claimed
    UNION ALL
    SELECT node_id, name, value, as_of, false, true FROM attribute SEMI JOIN claimed USING (node_id, name)
  ) both_sides
  GROUP BY node_id, name, value, as_of
)
SELECT node_id, name, value, as_of, :version
FROM (SELECT *, lag(value) OVER (PARTITION BY node_id, name ORDER BY as_of, value) AS previous FROM timeline) compared
WHERE NOT stored AND (exact OR previous IS DISTINCT FROM value)
ORDER BY name, node_id;
