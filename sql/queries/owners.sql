-- What each owner had at a time. One that a project names comes before the catalog's.
SELECT owner, array_join(collect_set(node_id), ',') AS nodes FROM (
  SELECT node_id, max_by(value, name) AS owner FROM (
    SELECT node_id, a.name, value,
      row_number() OVER (PARTITION BY node_id, a.name ORDER BY as_of > :at, abs(as_of - :at), value DESC) AS nearest
    FROM attribute a JOIN node n ON n.id = a.node_id
    WHERE startswith(a.name, 'owner') AND a.version <= :version AND @describes_then
  ) ranked
  WHERE nearest = 1 AND value <> ''
  GROUP BY node_id
) owned
GROUP BY owner;
