-- Staged schemas: the catalog's, and those that other sources report.
SELECT coalesce(metastore_id, '') AS metastore, lower(@listed_table(table_catalog, table_schema)) AS dataset,
  column_name, ordinal_position AS ordinal, full_data_type AS data_type, comment, unix_millis(listed_at) AS as_of,
  true AS listed
FROM @stage_columns staged
WHERE lower(table_schema) <> 'information_schema' AND column_name IS NOT NULL
  AND table_catalog IS NOT NULL AND table_name IS NOT NULL
UNION ALL
SELECT '', dataset, column_name, ordinal, data_type, comment, as_of, false FROM @stage_schema staged
