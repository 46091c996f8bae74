-- The second pass over the staged rows: the column pairs of new links, and of reads.
CREATE OR REPLACE TABLE tmp_edge @delta AS
SELECT s.link_id, s.read_key, s.source_id, s.target_id, r.source_column, r.target_column, r.transform
FROM (
  SELECT group_key, source_column_name AS source_column, target_column_name AS target_column,
    CAST(NULL AS STRING) AS transform
  FROM (@lineage_rows) keyed
  UNION ALL
  SELECT group_key, source_column, target_column, transform FROM (@flow_rows) keyed
) r
JOIN (
  SELECT group_key, source_id, target_id, CASE WHEN supplies_link THEN link_id END AS link_id,
    CASE WHEN scope_id IS NULL THEN group_key END AS read_key
  FROM tmp_stated WHERE has_columns AND (supplies_link OR scope_id IS NULL)
) s ON s.group_key = r.group_key;

-- Gives every column, as it is stated, its id.
CREATE OR REPLACE TABLE tmp_column @delta AS
WITH mentioned AS (
  SELECT dataset_id, stated, bool_or(listed) AS listed FROM (
    SELECT source_id AS dataset_id, source_column AS stated, false AS listed FROM tmp_edge
    UNION ALL
    SELECT target_id, target_column, false FROM tmp_edge WHERE target_column IS NOT NULL AND link_id IS NOT NULL
    UNION ALL
    SELECT n.id, c.column_name, c.listed FROM (@schema_columns) c @named(n, c, dataset)
    UNION ALL
    SELECT n.id, c.same_as_column, false FROM tmp_claim c @named(n, c, same_as) WHERE c.same_as_column IS NOT NULL
  ) mentions
  GROUP BY dataset_id, stated
),
spelled AS (SELECT *, @column_spelling(stated) AS spelling FROM mentioned),
matched AS (
  SELECT s.*, known.id AS known_id
  FROM (SELECT *, @fold_case(spelling) AS name FROM spelled) s
  LEFT JOIN (
    SELECT DISTINCT id, dataset_id, name FROM dataset_column SEMI JOIN tmp_name n ON n.id = dataset_id
  ) known ON known.dataset_id = s.dataset_id AND known.name = s.name
)
SELECT *, CAST(coalesce(known_id,
  @next_id(dataset_column) - 1 + dense_rank() OVER (ORDER BY known_id IS NOT NULL, dataset_id, name)) AS INT) AS id
FROM matched;

INSERT INTO dataset_column
SELECT c.id, c.dataset_id, c.name, c.spelling, c.listed, :version
FROM tmp_column c
ANTI JOIN dataset_column o ON o.id = c.id AND o.spelling = c.spelling AND (o.listed OR NOT c.listed)
ORDER BY c.id;
