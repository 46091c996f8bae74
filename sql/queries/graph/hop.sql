-- One level of walk.sql, for a frontier too wide to recurse from, or an engine that refuses recursion.
WITH walk AS (SELECT CAST(id AS INT) AS column_id FROM (@ids(:frontier)) frontier)
@edges_leaving;
