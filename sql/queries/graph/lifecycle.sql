SELECT node_id, event, happened_at, since FROM lifecycle WHERE @is_new AND event IN ('listed', 'dropped', 'revived');
