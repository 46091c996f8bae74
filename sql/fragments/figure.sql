-- The sum of the amounts of one figure in a survey.
CAST(sum(CASE WHEN figure = {1} THEN amount ELSE 0 END) AS BIGINT)
