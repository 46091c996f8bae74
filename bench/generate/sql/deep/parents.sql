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

CREATE TABLE table_only (dataset INT);

CREATE TABLE hub_child AS
SELECT 0 AS hub, c.id, dataset FROM dataset_column c JOIN dataset d ON d.id = dataset
WHERE layer > 0 ORDER BY roll('hub', c.id) LIMIT scaled(50000);

-- Set 2% high, since a few draws repeat.
CREATE MACRO drawn_edges() AS scaled(12240000);
