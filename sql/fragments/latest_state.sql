-- The state of a group of reports on one run: the latest result, or else `running`.
coalesce(substring(max(CASE WHEN state <> 'running' THEN lpad(CAST(last_seen AS STRING), 16, '0') || state END), 17), 'running')
