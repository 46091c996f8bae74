-- The tables of the shape's domains in layers, their columns, and their definitions.

CREATE TABLE layer AS
SELECT id AS domain, layer::INT AS layer, (first_table + size * layer // layers)::INT AS first_table,
  (size * (layer + 1) // layers - size * layer // layers)::INT AS size
FROM domain, range(layers) AS each(layer);

-- Widths average 40 columns, and are at least 10.
CREATE TABLE dataset AS
WITH placed AS (
  SELECT (l.first_table + place)::INT AS id, l.domain, l.layer, place::INT AS place, l.size AS layer_size,
    'prod_' || d.name AS catalog_name, d.workspace_id,
    CASE WHEN layer = 0 THEN 'bronze' WHEN layer * 3 < d.layers * 2 THEN 'silver' ELSE 'gold' END AS tier,
    width_weight(l.first_table + place) AS weight
  FROM layer l JOIN domain d ON d.id = l.domain, range(l.size) AS each(place)
), named AS (
  SELECT *, 10 + share(scaled(25000) * 30, weight, sum(weight) OVER (ORDER BY id), sum(weight) OVER ()) AS width,
    schema_of(tier, place, layer_size) AS schema_name,
    concat_ws('_',
      one_of(['customer', 'subscription', 'invoice', 'device', 'shipment', 'campaign', 'supplier', 'ticket', 'order',
        'session', 'payment', 'contract'], roll('subject', id)),
      one_of(['events', 'line_items', 'status_history', 'attribution', 'balances', 'usage', 'adjustments'], roll('topic', id)),
      one_of(['daily', 'hourly', 'current', 'snapshot', 'enriched', 'by_region'], roll('grain', id)), id) AS table_name
  FROM placed
)
SELECT * EXCLUDE (weight), (sum(width) OVER (ORDER BY id) - width)::INT AS first_column,
  concat_ws('.', catalog_name, schema_name, table_name) AS full_name,
  's3://example-lakehouse-production/unity/tables/' || uuid_of('table', id) AS path,
  job_of(id) AS job
FROM named ORDER BY id;

-- 1,200 names; a table takes every seventh from some start, so none comes twice. Column 0 is the hub.
CREATE TABLE dataset_column AS
WITH placed AS (
  SELECT (first_column + step)::INT AS id, d.id AS dataset, step::INT AS place,
    (roll('names', d.id) % 1200 + step * 7) % 1200 AS word
  FROM dataset d, range(width) AS each(step)
)
SELECT id, dataset, place, if(id = 0, 'reporting_calendar_date', concat_ws('_',
  one_of(['customer', 'account', 'invoice', 'order', 'device', 'shipment', 'contract', 'payment', 'product', 'session',
    'campaign', 'supplier', 'ticket', 'region', 'subscription'], word),
  one_of(['created', 'billing', 'net', 'gross', 'primary', 'forecast', 'renewal', 'discount', 'settled', 'lifetime'], word // 15),
  one_of(['id', 'amount_usd', 'timestamp', 'status_code', 'count', 'description', 'ratio', 'date'], word // 150))) AS name,
  one_of(['bigint', 'decimal(18,2)', 'timestamp', 'string', 'int', 'string', 'double', 'date'], word // 150) AS type
FROM placed ORDER BY id;

CREATE VIEW named_column AS
SELECT c.id, d.full_name AS dataset, c.name AS "column" FROM dataset_column c JOIN dataset d ON d.id = c.dataset;

-- A table has a `current` definition, and a tenth had a `former` one before it.
CREATE TABLE definition AS
SELECT id AS dataset, 0 AS former FROM dataset WHERE layer > 0
UNION ALL (SELECT id, 1 FROM dataset WHERE layer > 0 ORDER BY roll('replaced', id) LIMIT scaled(2500));
