-- Each change of schema of the tables with some names, as listed by a catalog or reported by another source.
SELECT metastore, dataset, listed, as_of, value FROM (
  SELECT n.metastore, n.name AS dataset, a.name = 'columns' AS listed, a.as_of, a.value,
    lag(a.value) OVER (PARTITION BY a.node_id, a.name ORDER BY a.as_of, a.value) AS previous
  FROM attribute a JOIN node n ON n.id = a.node_id
  SEMI JOIN (@texts(:names, wanted_name)) wanted ON wanted_name = n.name
  WHERE a.name IN ('columns', 'reported_columns') AND a.version <= :version
) versions
WHERE previous IS DISTINCT FROM value;
