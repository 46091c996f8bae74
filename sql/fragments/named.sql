-- Joins, as {1}, the node that column {3} of {2} names. On one key: with the metastore as a second, a planner
-- may pair two such joins by metastore alone.
JOIN tmp_name {1} ON {1}.mention = {2}.metastore || '/' || {2}.{3}
