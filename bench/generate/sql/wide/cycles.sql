-- One cycle through 1,000 tables of the second layer. Each is merged into the next and into the one twice as far
-- round, by its first three columns.
CREATE TABLE write_back AS
WITH member AS (
  SELECT id, first_column FROM dataset ANTI JOIN table_only ON dataset = id
  WHERE layer = 1 ORDER BY roll('cycle', id) LIMIT scaled(1000)
), ring AS (
  SELECT *, row_number() OVER (ORDER BY id) - 1 AS turn, count(*) OVER () AS size FROM member
), merged AS (
  SELECT first_column, unnest([(turn + 1) % size, turn * 2 % size]) AS turn FROM ring
)
SELECT DISTINCT t.id AS dataset, (s.first_column + step)::INT AS source, (t.first_column + step)::INT AS target
FROM merged s JOIN ring t USING (turn), range(3) AS each(step) WHERE s.first_column <> t.first_column;
