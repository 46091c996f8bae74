SELECT version, committed_at, home_metastore, newest_event FROM batch ORDER BY version DESC LIMIT 1;
