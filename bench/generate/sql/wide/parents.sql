-- A table reads 3 to 6 tables from anywhere in the layer before, of the largest domain, where the first are read far
-- more often than the last. One in ten of the last layer is a mart that reads 20 to 60.
CREATE TABLE parent AS
WITH counted AS (
  SELECT dataset, former, layer, if(layer = 3 AND roll('mart', dataset) % 10 = 0,
    20 + roll('parents', dataset, former) % 41, 3 + roll('parents', dataset, former) % 4) AS parents
  FROM definition JOIN dataset d ON d.id = dataset
), chosen AS (
  SELECT dataset, former, slot, parents,
    l.first_table + floor(l.size * pow(roll('parent', dataset, former, slot) % 1000000 / 1000000, 2))::INT AS source
  FROM counted c JOIN layer l ON l.domain = 0 AND l.layer = c.layer - 1, range(parents) AS each(slot)
)
SELECT chosen.*, first_column, width FROM chosen JOIN dataset d ON d.id = source;

-- Their writes have no column lineage.
CREATE TABLE table_only AS SELECT id AS dataset FROM dataset WHERE layer > 0 AND roll('table only', id) % 10 = 0;

-- The first columns of 200 tables are hubs. The first has 5,000 children, and the others share 100,000.
CREATE TABLE hub_child AS
WITH drawn AS (
  SELECT c.id, dataset, row_number() OVER (ORDER BY roll('hub', c.id)) AS turn
  FROM dataset_column c JOIN dataset d ON d.id = dataset ANTI JOIN table_only USING (dataset) WHERE layer > 0
)
SELECT first_column AS hub, drawn.id, dataset
FROM drawn JOIN dataset h ON h.id = if(turn <= scaled(5000), 0, 1 + turn % scaled(199)) WHERE turn <= scaled(105000);

-- Set high, since draws repeat where a parent is narrow or is drawn twice.
CREATE MACRO drawn_edges() AS scaled(12240000);
