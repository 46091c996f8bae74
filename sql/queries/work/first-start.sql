SELECT min(started_at) AS first_start FROM work_log WHERE kind = 'start' AND ended_at >= :since
