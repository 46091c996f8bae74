-- The value that each attribute of some nodes had at a time. Before the first listing, the first stands in,
-- except for tags, of which nothing is known until then.
SELECT node_id, name, value FROM (
  SELECT node_id, name, value,
    row_number() OVER (PARTITION BY node_id, name ORDER BY as_of > :at, abs(as_of - :at), value DESC) AS nearest
  FROM attribute SEMI JOIN (@ids(:nodes)) wanted ON wanted.id = node_id
  WHERE version <= :version AND (as_of <= :at OR name NOT IN ('table_tags', 'column_tags'))
) ranked
WHERE nearest = 1;
