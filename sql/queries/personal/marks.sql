-- Each change, up to :at, of what tags, classification and masks say of a dataset.
SELECT node_id, name, value, as_of FROM (
  SELECT *, lag(value, 1, '') OVER (PARTITION BY node_id, name ORDER BY as_of) AS previous,
    row_number() OVER (PARTITION BY node_id, name ORDER BY as_of) AS place
  FROM (
    SELECT node_id, name, as_of, max(value) AS value FROM attribute
    WHERE version <= :version AND as_of <= :at AND @is_mark(name)
    GROUP BY node_id, name, as_of
  ) stated
) compared
WHERE value <> previous OR place = 1;
