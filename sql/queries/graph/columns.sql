SELECT id, dataset_id, spelling, listed FROM dataset_column WHERE @is_new;
