-- The catalogs that a view names.
SELECT DISTINCT @catalog AS name FROM (@source) source_rows WHERE @catalog IS NOT NULL ORDER BY name;
