-- The catalog (1) or schema (2) of a lineage row's `source` or `target`, case-folded. Empty for a path outside volumes.
coalesce(
  split_part(replace(@fold_case({1}_table_full_name), '`', ''), '.', {2}),
  regexp_extract(@fold_case({1}_path), '^(?:dbfs:)?/+volumes/([^/]+)/([^/]+)', {2}), '')
