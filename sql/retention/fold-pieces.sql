-- Ranges of days, each with about :piece_rows rows to fold. An engine holds what one statement updates in memory.
SELECT min(day) AS first_day, max(day) AS last_day FROM (
  SELECT day, floor(sum(row_count) OVER (ORDER BY day) / :piece_rows) AS piece
  FROM (SELECT day, count(*) AS row_count FROM (@rule) due GROUP BY day) days
) summed
GROUP BY piece ORDER BY piece;
