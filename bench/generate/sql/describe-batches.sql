-- The size of each batch, and the edges that it is the first to state.
WITH sized AS (
  SELECT batch, count(DISTINCT event) AS events, count(*) AS rows FROM event_row JOIN event ON id = event GROUP BY batch
), gained AS (
  SELECT batch, list({source: s, target: t} ORDER BY t.id) AS new_edges
  FROM new_edge JOIN named_column s ON s.id = source JOIN named_column t ON t.id = target GROUP BY batch
)
FROM sized JOIN gained USING (batch) ORDER BY batch;
