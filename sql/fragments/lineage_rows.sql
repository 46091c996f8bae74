-- Staged lineage, with a key that the rows of one event share if they join the same two datasets in the same way.
SELECT *, xxhash64(
    metastore_id, 1, workspace_id, 2, entity_type, 3, entity_id, 4, entity_run_id, 5, entity_metadata, 6,
    source_table_full_name, 7, source_path, 8, target_table_full_name, 9, target_path, 10, statement_id, 11,
    event_id, 12, CASE WHEN event_id IS NULL THEN event_time END, 13, direct_access, 14,
    source_column_name IS NULL, target_column_name IS NULL) AS group_key
FROM @stage_lineage staged
