-- Staged flows of other sources, with a key like that of the lineage rows.
SELECT *, xxhash64(write_number, kind, source, 1, target, source_column IS NULL) AS group_key FROM @stage_flow staged
