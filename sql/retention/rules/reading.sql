SELECT scope_id, process_id, write_key FROM tmp_old_write WHERE NOT stays;
