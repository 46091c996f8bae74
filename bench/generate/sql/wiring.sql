-- Which column feeds which. A table has a `current` definition, and a tenth had a `former` one before it.

CREATE TABLE definition AS
SELECT id AS dataset, 0 AS former FROM dataset WHERE layer > 0
UNION ALL (SELECT id, 1 FROM dataset WHERE layer > 0 ORDER BY roll('replaced', id) LIMIT scaled(2500));

-- A table reads 2 to 6 neighbours in the layer before. In shallow domains one read in ten skips layers, and one
-- read in fifty, outside the core, is of any table in a larger domain.
CREATE TABLE parent AS
WITH slots AS (
  SELECT d.*, former, deep, slot, parents, roll('reach', d.id, former, slot) % 100 AS reach,
    roll('parent', d.id, former, slot) AS chance
  FROM definition JOIN dataset d ON d.id = dataset JOIN domain ON domain.id = d.domain,
    (SELECT 2 + roll('parents', d.id, former) % 5 AS parents), range(parents) AS each(slot)
), chosen AS (
  SELECT s.id AS dataset, former, slot, parents,
    if(s.domain > 0 AND reach < 2, chance % domain.first_table,
      l.first_table + (s.place * l.size // s.layer_size + slot + l.size * 4 - 1 - roll('shift', s.id, former) % 3) % l.size) AS source
  FROM slots s JOIN domain ON domain.id = s.domain
  JOIN layer l ON l.domain = s.domain AND l.layer = if(NOT s.deep AND reach >= 90, chance % s.layer, s.layer - 1)
)
SELECT chosen.*, first_column, width FROM chosen JOIN dataset d ON d.id = source;

-- A third of the tables copy one source into each column. The others share the rest of the edges unevenly. The
-- total is set 2% high, since a few draws repeat.
CREATE TABLE fan_in AS
WITH weighted AS (
  SELECT c.id, c.dataset, c.place, d.width,
    if(roll('copy', d.id) % 3 = 0, 0, one_of([0, 1, 2, 3, 4, 4, 5, 5], roll('fan', c.id))) AS weight
  FROM dataset_column c JOIN dataset d ON d.id = c.dataset WHERE layer > 0
)
SELECT * EXCLUDE (weight),
  1 + share(scaled(12240000) - count(*) OVER (), weight, sum(weight) OVER (ORDER BY id), sum(weight) OVER ()) AS sources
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
), hub_child AS (
  SELECT id, dataset FROM fan_in ORDER BY roll('hub', id) LIMIT scaled(50000)
)
SELECT DISTINCT * FROM drawn WHERE source <> 0
UNION ALL SELECT dataset, former, 0, id FROM hub_child JOIN definition USING (dataset);

-- Cycles: one table in a hundred is merged back into its first parent, along a quarter of the edges that it came by.
CREATE TABLE write_back AS
WITH looping AS (
  SELECT * FROM parent WHERE former = 0 AND slot = 0 ORDER BY roll('cycle', dataset) LIMIT scaled(250)
)
SELECT DISTINCT l.source AS dataset, e.target AS source, e.source AS target
FROM looping l JOIN defined_edge e USING (dataset, former)
WHERE e.source BETWEEN greatest(1, l.first_column) AND l.first_column + l.width - 1
QUALIFY row_number() OVER (PARTITION BY l.dataset ORDER BY e.target, e.source) % 4 = 1;

-- What holds at the end, known from how it was made and not from replaying the events.
CREATE VIEW holding AS
SELECT source, target FROM defined_edge WHERE former = 0 UNION SELECT source, target FROM write_back;
