-- One table in a hundred is merged back into its first parent, along a quarter of the edges that it came by.
CREATE TABLE write_back AS
WITH looping AS (
  SELECT * FROM parent WHERE former = 0 AND slot = 0 ORDER BY roll('cycle', dataset) LIMIT scaled(250)
)
SELECT DISTINCT l.source AS dataset, e.target AS source, e.source AS target
FROM looping l JOIN defined_edge e USING (dataset, former)
WHERE e.source BETWEEN greatest(1, l.first_column) AND l.first_column + l.width - 1
QUALIFY row_number() OVER (PARTITION BY l.dataset ORDER BY e.target, e.source) % 4 = 1;
