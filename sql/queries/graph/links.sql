SELECT id, source_id, target_id, kind, has_columns, through_view FROM link WHERE @is_new;
