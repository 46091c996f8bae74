-- Which column feeds which, given the shape's parents and hubs.

-- A third of the tables copy one source into each column. The others share the rest of the edges unevenly.
CREATE TABLE fan_in AS
WITH weighted AS (
  SELECT c.id, c.dataset, c.place, d.width,
    if(roll('copy', d.id) % 3 = 0, 0, one_of([0, 1, 2, 3, 4, 4, 5, 5], roll('fan', c.id))) AS weight
  FROM dataset_column c JOIN dataset d ON d.id = c.dataset ANTI JOIN table_only USING (dataset) WHERE layer > 0
)
SELECT * EXCLUDE (weight),
  1 + share(drawn_edges() - count(*) OVER (), weight, sum(weight) OVER (ORDER BY id), sum(weight) OVER ()) AS sources
FROM weighted;

-- Sources are dealt round the parents, and lie side by side at about the column's own place in each.
CREATE TABLE defined_edge AS
WITH dealt AS (
  SELECT f.*, former, parents, unnest(range(sources)) AS turn
  FROM fan_in f JOIN (SELECT DISTINCT dataset, former, parents FROM parent) USING (dataset)
), drawn AS (
  SELECT d.dataset, d.former, (p.first_column + (d.place * p.width // d.width + turn // d.parents) % p.width)::INT AS source,
    d.id AS target
  FROM dealt d JOIN parent p ON p.dataset = d.dataset AND p.former = d.former AND p.slot = (d.place + turn) % d.parents
)
SELECT DISTINCT * FROM drawn ANTI JOIN hub_child ON source = hub
UNION ALL SELECT dataset, former, hub, id FROM hub_child JOIN definition USING (dataset);
