-- Twenty catalogs of up to 26 layers, with eight schemas a tier.

-- Sizes fall off as 1/rank. Every fifth domain is 26 layers deep; the rest have 4 to 12.
CREATE TABLE domain AS
WITH weighted AS (
  SELECT (rank - 1)::INT AS id, name, 100000 // rank AS weight FROM unnest([
    'core', 'product_telemetry', 'billing', 'customer_success', 'marketing', 'finance', 'supply_chain', 'risk',
    'sales_operations', 'support', 'payments', 'logistics', 'procurement', 'security', 'workforce', 'treasury',
    'partnerships', 'compliance', 'research', 'facilities']) WITH ORDINALITY AS names(name, rank)
), sized AS (
  SELECT *, share(scaled(25000), weight, sum(weight) OVER (ORDER BY id), sum(weight) OVER ()) AS size FROM weighted
)
SELECT id, name, size, (sum(size) OVER (ORDER BY id) - size)::INT AS first_table, id % 5 = 0 AS deep,
  least(size, if(deep, 26, 4 + roll('layers', id) % 9))::INT AS layers,
  (1444828305810485 + id % 4 * 731902447101337)::VARCHAR AS workspace_id
FROM sized;

CREATE MACRO schema_of(tier, place, layer_size) AS
  tier || '_' || ['accounts', 'activity', 'contracts', 'forecasting', 'operations', 'reference', 'reporting',
    'transactions'][1 + place * 8 // layer_size];

-- Most tables have about 25 columns, and a few over 200.
CREATE MACRO width_weight(id) AS 1 + roll('width', id) % 30 * one_of([1, 1, 1, 1, 1, 2, 2, 3, 3, 9], roll('wide', id));

CREATE MACRO job_of(id) AS id * scaled(1500) // scaled(25000);
