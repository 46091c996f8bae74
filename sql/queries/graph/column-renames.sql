SELECT node_id, column_name, same_as, same_as_column, seen_at FROM alias_evidence WHERE @is_new AND column_name IS NOT NULL;
