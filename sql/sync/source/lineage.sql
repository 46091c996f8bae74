-- A slice of `table_lineage` or `column_lineage`. `event_date` is the partition column, and Databricks refuses a
-- query that does not bound it. Lists of catalogs are separated by `/`, which no catalog's name holds.
SELECT metastore_id, workspace_id, entity_type, entity_id, entity_run_id,
  CASE WHEN entity_id IS NULL OR NOT has_target THEN entity_metadata END AS entity_metadata,
  -- A write from a source that is left out is still a write.
  CASE WHEN source_kept THEN source_table_full_name END AS source_table_full_name,
  CASE WHEN source_kept THEN source_path END AS source_path,
  CASE WHEN source_kept THEN source_type END AS source_type,
  CASE WHEN source_kept THEN source_column_name END AS source_column_name,
  target_table_full_name, target_path, target_type, target_column_name,
  created_by, event_time, event_id, statement_id, direct_access
FROM (
  SELECT *, @is_kept(source_catalog, source_schema) AS source_kept, @is_kept(target_catalog, target_schema) AS target_kept
  FROM (
    SELECT *, coalesce(target_table_full_name, target_path) IS NOT NULL AS has_target,
      @name_part(source, 1) AS source_catalog, @name_part(source, 2) AS source_schema,
      @name_part(target, 1) AS target_catalog, @name_part(target, 2) AS target_schema
    FROM (@source) source_rows
    WHERE event_date BETWEEN CAST(:first_day AS DATE) AND CAST(:last_day AS DATE)
      AND event_time >= CAST(:from_time AS TIMESTAMP) AND event_time < CAST(:to_time AS TIMESTAMP)
  ) placed
) judged
WHERE CASE WHEN has_target THEN target_kept ELSE source_kept END
  -- One included end will do, so that the neighbours of an included catalog show. A path may be anyone's table.
  AND (:included = '' OR source_catalog || target_catalog = ''
    OR @is_among(source_catalog, :included) OR @is_among(target_catalog, :included));
