-- Processes whose latest result, in the week up to the newest report, is a failure.
SELECT process_id, max(last_seen) AS failed_at
FROM run
WHERE version <= :version AND state IN ('succeeded', 'failed')
  AND last_seen >= (SELECT max(last_seen) FROM run WHERE version <= :version) - 7 * @one_day
GROUP BY process_id
HAVING @latest_state = 'failed';
