SELECT a.node_id, a.same_as, a.part, s.via, s.same_as AS stitched_to, s.by_rule, s.renames
FROM (SELECT node_id, max_by(same_as, version) AS same_as, max_by(part, version) AS part FROM alias WHERE @is_new GROUP BY node_id) a
LEFT JOIN (@stitched_nodes) s ON s.node_id = a.node_id;
