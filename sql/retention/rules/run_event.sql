-- Of a run that stays, stored-events.sql reads only the first and last of each kind of event.
SELECT * FROM (
  SELECT e.*, k.run_id IS NOT NULL AS run_stays,
    event_time IN (min(event_time) OVER (PARTITION BY e.run_id, process, event_type, body_digest),
      max(event_time) OVER (PARTITION BY e.run_id, process, event_type, body_digest)) AS is_end
  FROM run_event e
  LEFT JOIN (@kept_event_runs) k ON k.run_id = e.run_id
  WHERE event_time < :cut
) events
WHERE NOT (run_stays AND is_end);
