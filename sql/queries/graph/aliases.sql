SELECT node_id, max_by(same_as, version) AS same_as, max_by(part, version) AS part FROM alias WHERE @is_new GROUP BY node_id;
