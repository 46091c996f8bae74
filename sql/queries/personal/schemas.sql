-- Each change of schema, up to :at, of the datasets whose schema or column marks have varied. No other lost a column.
WITH stated AS (
  SELECT node_id, name, as_of, value FROM attribute
  WHERE version <= :version AND as_of <= :at AND (name IN ('columns', 'column_classes') OR startswith(name, 'column_tags'))
),
listed AS (
  SELECT node_id, as_of, max(value) AS value FROM stated
  SEMI JOIN (SELECT node_id FROM stated GROUP BY node_id, name HAVING min(value) <> max(value)) varied USING (node_id)
  WHERE name = 'columns'
  GROUP BY node_id, as_of
)
SELECT node_id, value, as_of
FROM (SELECT *, lag(value) OVER (PARTITION BY node_id ORDER BY as_of) AS previous FROM listed) compared
WHERE previous IS DISTINCT FROM value;
