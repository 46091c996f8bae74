SELECT link_id, source_column, target_column FROM edge WHERE @is_new;
