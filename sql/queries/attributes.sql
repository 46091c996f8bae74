-- The value that each attribute of some nodes had at a time. Nothing is known of tags, masks or classes before they are listed.
SELECT node_id, name, value FROM (
  SELECT a.node_id, a.name, a.value,
    row_number() OVER (PARTITION BY a.node_id, a.name ORDER BY as_of > :at, abs(as_of - :at), value DESC) AS nearest
  FROM attribute a JOIN node n ON n.id = a.node_id SEMI JOIN (@ids(:nodes)) wanted ON wanted.id = a.node_id
  WHERE a.version <= :version AND @describes_then
    AND (as_of <= :at OR NOT @is_mark(a.name))
) ranked
WHERE nearest = 1;
