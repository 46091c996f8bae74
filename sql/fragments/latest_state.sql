-- The state of a group of reports on one run: the latest result, the worst of simultaneous ones, or else `running`.
coalesce(substring(max(CASE WHEN state <> 'running' THEN lpad(CAST(last_seen AS STRING), 16, '0') 
  || CASE state WHEN 'failed' THEN '3' WHEN 'cancelled' THEN '2' ELSE '1' END || state END), 18), 'running')
