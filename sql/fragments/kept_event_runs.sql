-- The runs with events before the cut that a pruning keeps.
SELECT run_id FROM (@kept_runs) kept
UNION
SELECT run_id FROM run_event SEMI JOIN (SELECT run_key FROM run_event WHERE event_time < :cut) old USING (run_key)
WHERE event_time >= :cut
