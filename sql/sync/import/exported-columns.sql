-- The columns that an export lists for the tables with some names.
SELECT dataset, metastore_id AS metastore, CAST(unix_millis(listed_at) AS DOUBLE) AS listed_at, column_name,
  full_data_type AS data_type
FROM (SELECT *, @fold_case(table_catalog || '.' || table_schema || '.' || table_name) AS dataset @source) named
SEMI JOIN (@texts(:names, wanted_name)) wanted ON wanted_name = dataset
WHERE column_name IS NOT NULL
ORDER BY coalesce(ordinal_position, 0), column_name;
