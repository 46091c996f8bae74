SELECT dataset_id, max(id) AS last_id FROM dataset_column WHERE @is_new GROUP BY dataset_id;
