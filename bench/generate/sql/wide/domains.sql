-- Four layers, and one catalog with four fifths of the tables. A tier is one schema.

CREATE TABLE domain AS
WITH sized AS (
  SELECT id, name, share(scaled(25000), weight, sum(weight) OVER (ORDER BY id), sum(weight) OVER ()) AS size
  FROM (VALUES (0, 'warehouse', 8), (1, 'analytics', 1), (2, 'science', 1)) AS named(id, name, weight)
)
SELECT *, (sum(size) OVER (ORDER BY id) - size)::INT AS first_table, 4 AS layers, '1444828305810485' AS workspace_id
FROM sized;

CREATE MACRO schema_of(tier, place, layer_size) AS tier;

-- One table in a hundred has about 1,000 columns, and the others 10 to 50.
CREATE MACRO width_weight(id) AS if(id % 100 = 50, 950, 1 + roll('width', id) % 40);

CREATE MACRO job_of(id) AS id;
