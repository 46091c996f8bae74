-- The newest row of each job or pipeline. Each change adds one, and so does deletion.
SELECT * FROM (
  SELECT *, row_number() OVER (PARTITION BY workspace_id, @id ORDER BY change_time DESC, delete_time DESC NULLS LAST) AS age
  FROM (@source) source_rows
) ranked
WHERE age = 1;
