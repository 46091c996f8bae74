-- When a dataset's reported schema changed, between two times.
SELECT n.name AS dataset, a.as_of AS event_time
FROM attribute a JOIN node n ON n.id = a.node_id
WHERE a.name = 'reported_columns' AND a.as_of BETWEEN :first_time AND :last_time;
