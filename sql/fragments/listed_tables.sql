-- The staged listing. A catalog is the node `<catalog>.*`.
SELECT *, coalesce(metastore_id, '') AS metastore, @listed_table(table_catalog, table_schema) AS dataset,
  table_catalog || '.*' AS catalog_node, unix_millis(listed_at) AS as_of
FROM @stage_tables staged
WHERE lower(table_schema) <> 'information_schema' AND table_catalog IS NOT NULL AND table_name IS NOT NULL
