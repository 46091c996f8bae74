-- The tags that each table had at a time, by any author.
SELECT node_id, @packed(value) AS value FROM (
  SELECT node_id, value, row_number() OVER (PARTITION BY node_id, name ORDER BY as_of DESC, value DESC) AS nearest
  FROM attribute WHERE startswith(name, 'table_tags') AND version <= :version AND as_of <= :at
) ranked
WHERE nearest = 1 AND value <> ''
GROUP BY node_id;
