SELECT digest FROM run_event_body
ANTI JOIN (
  SELECT body_digest FROM run_event WHERE event_time >= :cut
  UNION
  SELECT body_digest FROM run_event SEMI JOIN (@kept_event_runs) kept USING (run_id) WHERE event_time < :cut
) used ON body_digest = digest;
