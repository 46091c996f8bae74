-- The model in the shape of Databricks' system tables. The macros take a range of events.

CREATE MACRO job_id(job) AS (100000000000000 + roll('job', job) % 899999999999999)::VARCHAR;
CREATE MACRO job_run_id(job, time) AS
  (100000000000000 + roll('run', job, epoch_ms(time) // 86400000) % 899999999999999)::VARCHAR;

CREATE MACRO statements(first, last) AS TABLE
SELECT e.*, d.job, d.full_name, d.workspace_id, uuid_of('account', 0) AS account_id, uuid_of('metastore', 0) AS metastore_id,
  uuid_of('statement', e.id) AS statement_id, uuid_of('event', e.id) AS event_id,
  if(kind = 'read', d.catalog_name || '-analysts@example.com', uuid_of('principal', d.domain)) AS actor,
  if(kind = 'read', NULL, job_id(d.job)) AS job_id, if(kind = 'read', NULL, job_run_id(d.job, time)) AS job_run_id,
  if(kind = 'read', md5(concat('dashboard', dashboard)), NULL) AS dashboard_id
FROM event e JOIN dataset d ON d.id = e.dataset WHERE e.id BETWEEN first AND last;

-- `pairs` names a relation of (event, source_dataset, source_column_name, target_dataset, target_column_name, record).
CREATE MACRO lineage(pairs, first, last) AS TABLE
SELECT e.account_id, e.metastore_id, e.workspace_id,
  if(kind = 'read', 'DASHBOARD_V3', 'JOB') AS entity_type, coalesce(dashboard_id, e.job_id) AS entity_id,
  coalesce(e.job_run_id, statement_id) AS entity_run_id,
  s.full_name AS source_table_full_name, s.catalog_name AS source_table_catalog, s.schema_name AS source_table_schema,
  s.table_name AS source_table_name, coalesce(s.path, 's3://example-landing-zone/' || t.catalog_name || '/' || t.table_name) AS source_path,
  if(s.id IS NULL, 'PATH', 'TABLE') AS source_type, source_column_name,
  t.full_name AS target_table_full_name, t.catalog_name AS target_table_catalog, t.schema_name AS target_table_schema,
  t.table_name AS target_table_name, t.path AS target_path, if(t.id IS NULL, NULL, 'TABLE') AS target_type, target_column_name,
  actor AS created_by, time AS event_time, make_timestamp(epoch_us(time))::DATE AS event_date,
  md5(record::VARCHAR)::UUID::VARCHAR AS record_id, event_id, statement_id,
  {job_info: {job_id: e.job_id, job_run_id: e.job_run_id}, dashboard_id: dashboard_id, legacy_dashboard_id: NULL::VARCHAR,
    notebook_id: NULL::VARCHAR, sql_query_id: NULL::VARCHAR,
    dlt_pipeline_info: NULL::STRUCT(dlt_pipeline_id VARCHAR, dlt_update_id VARCHAR),
    genie_space_id: NULL::VARCHAR, alert_id: NULL::VARCHAR} AS entity_metadata,
  true AS direct_access
FROM query_table(pairs) p JOIN statements(first, last) e ON e.id = p.event
LEFT JOIN dataset s ON s.id = source_dataset LEFT JOIN dataset t ON t.id = target_dataset
ORDER BY p.event, record;

CREATE MACRO column_pairs(first, last) AS TABLE
SELECT event, s.dataset AS source_dataset, s.name AS source_column_name, t.dataset AS target_dataset, t.name AS target_column_name,
  roll('record', event, source, coalesce(target, -1)) AS record
FROM event_row JOIN dataset_column s ON s.id = source LEFT JOIN dataset_column t ON t.id = target
WHERE event BETWEEN first AND last;

CREATE MACRO column_lineage(first, last) AS TABLE
WITH pairs AS (FROM column_pairs(first, last))
FROM lineage('pairs', first, last);

-- A load from the landing zone has a path for its source, and no column rows.
CREATE MACRO table_lineage(first, last) AS TABLE
WITH flows AS (
  SELECT DISTINCT event, source_dataset, target_dataset FROM column_pairs(first, last)
  UNION ALL SELECT id, NULL, dataset FROM event WHERE kind = 'load'
  UNION ALL SELECT DISTINCT id, source, dataset FROM event JOIN table_only USING (dataset) JOIN parent USING (dataset, former)
    WHERE kind = 'define'
), pairs AS (
  SELECT *, NULL AS source_column_name, NULL AS target_column_name, roll('flow', event, coalesce(source_dataset, -1)) AS record FROM flows
)
SELECT * EXCLUDE (source_column_name, target_column_name) FROM lineage('pairs', first, last);

CREATE MACRO query_history(first, last) AS TABLE
SELECT account_id, workspace_id, statement_id, uuid_of('session', id // 8) AS session_id, 'FINISHED' AS execution_status,
  {type: 'WAREHOUSE', cluster_id: NULL::VARCHAR, warehouse_id: left(md5(workspace_id), 16)} AS compute,
  actor AS executed_by, actor AS executed_as, '<REDACTED>' AS statement_text, type AS statement_type,
  NULL::VARCHAR AS error_message, 500 + roll('duration', id) % 90000 AS total_duration_ms,
  time - to_milliseconds(total_duration_ms) AS start_time, time AS end_time, time AS update_time,
  {job_info: {job_id: job_id, job_run_id: job_run_id}, dashboard_id: dashboard_id} AS query_source
FROM statements(first, last) ORDER BY id;

CREATE VIEW jobs AS
SELECT uuid_of('account', 0) AS account_id, workspace_id, job_id(job) AS job_id,
  concat_ws(' ', 'Build', min(catalog_name), min(schema_name), job) AS name, NULL::VARCHAR AS description,
  on_day(-500, 0) AS change_time, NULL::TIMESTAMPTZ AS delete_time, uuid_of('principal', min(domain)) AS run_as_user_name,
  'data-platform@example.com' AS creator_user_name
FROM dataset GROUP BY workspace_id, job ORDER BY job, workspace_id;

CREATE VIEW job_run_timeline AS
SELECT account_id, workspace_id, job_id, job_run_id AS run_id, min(time) - INTERVAL 2 MINUTE AS period_start_time,
  max(time) AS period_end_time, 'CRON' AS trigger_type, 'JOB_RUN' AS run_type, 'SUCCEEDED' AS result_state
FROM statements(0, 2147483647) WHERE kind <> 'read' GROUP BY ALL ORDER BY ALL;

CREATE VIEW listed_tables AS
SELECT catalog_name AS table_catalog, schema_name AS table_schema, table_name, 'MANAGED' AS table_type,
  catalog_name || '-owners' AS table_owner, NULL::VARCHAR AS comment, on_day(-500, 0) AS created,
  'DELTA' AS data_source_format, path AS storage_path
FROM dataset ORDER BY id;

CREATE VIEW listed_columns AS
SELECT catalog_name AS table_catalog, schema_name AS table_schema, table_name, c.name AS column_name,
  c.place + 1 AS ordinal_position, 'YES' AS is_nullable, c.type AS full_data_type, NULL::VARCHAR AS comment
FROM dataset_column c JOIN dataset d ON d.id = c.dataset ORDER BY c.id;

-- Drawn evenly from all columns. Of the 20 classes the first is the commonest, with about a fifth.
CREATE VIEW seed AS
SELECT id, floor(20 * pow(roll('class', id) % 1000 / 1000, 2))::INT AS class
FROM dataset_column ORDER BY roll('tagged', id) LIMIT scaled(10000);

CREATE VIEW column_tags AS
SELECT catalog_name, schema_name, table_name, c.name AS column_name, 'class.kind_' || class AS tag_name, '' AS tag_value
FROM seed JOIN dataset_column c USING (id) JOIN dataset d ON d.id = c.dataset ORDER BY c.id;
