MERGE INTO past_reads t USING (
  SELECT dataset_id, column_id, process_id, day - day % 60 AS first_day, bit_or(CAST(power(2, day % 60) AS BIGINT)) AS days
  FROM read_log SEMI JOIN (@rule) going USING (dataset_id, process_id, day) GROUP BY 1, 2, 3, 4
) d
ON t.dataset_id = d.dataset_id AND t.column_id = d.column_id AND t.process_id = d.process_id AND t.first_day = d.first_day
WHEN MATCHED THEN UPDATE SET days = t.days | d.days
WHEN NOT MATCHED THEN INSERT (dataset_id, column_id, process_id, first_day, days)
  VALUES (d.dataset_id, d.column_id, d.process_id, d.first_day, d.days);
