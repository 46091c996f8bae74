-- The ends of ranges of days before the cut, each with about :step_rows whole writes and events.
SELECT CAST((max(day) + 1) * @one_day AS BIGINT) AS cut FROM (
  SELECT day, floor(sum(row_count) OVER (ORDER BY day) / :step_rows) AS step FROM (
    SELECT CAST(floor(happened_at / @one_day) AS BIGINT) AS day, count(*) AS row_count FROM (
      SELECT first_seen AS happened_at FROM write_log WHERE first_seen < :cut AND NOT @is_folded(write_key)
      UNION ALL
      SELECT event_time FROM run_event WHERE event_time < :cut
    ) facts GROUP BY 1
  ) days
) summed
GROUP BY step ORDER BY step;
