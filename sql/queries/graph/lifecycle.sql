SELECT node_id, event, happened_at, since, used_as FROM lifecycle WHERE @is_new AND event IN ('listed', 'dropped', 'revived');
