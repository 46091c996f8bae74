-- What the export holds, counted and not assumed, and the roots of the walks.
SELECT {
    tables: (SELECT count(*) FROM dataset),
    columns: (SELECT count(*) FROM dataset_column),
    edges: (SELECT count(*) FROM holding),
    edges_ever: (SELECT count(*) FROM (SELECT DISTINCT source, target FROM event_row WHERE target IS NOT NULL)),
    replaced_tables: (SELECT count(*) FROM event WHERE type = 'REPLACE'),
    reads: (SELECT count(*) FROM event_row WHERE target IS NULL),
    hub_children: (SELECT count(*) FROM holding WHERE source = 0),
    rows: (SELECT sum(num_rows) FROM parquet_file_metadata(getvariable('export') || '/*_lineage*.parquet'))
  } AS counts,
  (SELECT c FROM named_column c WHERE id = 0) AS hub,
  (SELECT list(struct_insert(c, direction := one_of(['up', 'down'], roll('direction', id))) ORDER BY roll('root', id))
    FROM (FROM named_column ORDER BY roll('root', id) LIMIT getvariable('roots')) c) AS roots;
