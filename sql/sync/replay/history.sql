-- A page of the work log, newest first. `questions` and `other` only account for warehouse time, and `start` is no work.
SELECT *, count(*) OVER () AS total FROM work_log
WHERE kind NOT IN ('questions', 'other', 'start')
  AND (:show = 'all' OR outcome <> 'ok' OR (:show = 'busy' AND (kind <> 'sync' OR row_count > 0)))
ORDER BY ended_at DESC, started_at DESC, kind
LIMIT @limit OFFSET @offset;
