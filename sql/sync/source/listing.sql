-- What an `information_schema` view says of some catalogs. They are compared as spelled, so that Unity Catalog
-- can apply the filter itself.
SELECT CAST(:metastore AS STRING) AS metastore_id, CAST(:listed_at AS TIMESTAMP) AS listed_at,
  @is_among(@catalog, :complete) AS complete, source_rows.*
FROM (@source) source_rows
WHERE @catalog IN (@catalogs) AND @is_kept(@fold_case(@catalog), @fold_case(@schema));
