-- An import restates every value. The first and last of each stretch stay, so every change does.
-- All marks do, since a late one holds until the next, and that bounds when a column held personal data.
SELECT * FROM (
  SELECT *, lag(value) OVER in_order AS earlier, lead(value) OVER in_order AS later FROM attribute WHERE as_of < :cut
  WINDOW in_order AS (PARTITION BY node_id, name ORDER BY as_of, value)
) compared
WHERE (value = earlier AND value = later AND NOT @is_mark(name)) OR (name = 'validation' AND earlier IS NOT NULL);
