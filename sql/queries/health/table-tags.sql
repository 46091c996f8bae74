-- Each change of the tags that one author gives a table, oldest first.
SELECT node_id, name, as_of, value FROM (
  SELECT node_id, name, as_of, value, lag(value, 1, '') OVER (PARTITION BY node_id, name ORDER BY as_of, value) AS previous
  FROM attribute WHERE startswith(name, 'table_tags') AND version <= :version
) compared
WHERE previous <> value
ORDER BY as_of, value;
