-- Joins, as {1}, the node that column {3} of {2} names.
JOIN tmp_name {1} ON {1}.stated_metastore = {2}.metastore AND {1}.stated = {2}.{3}
