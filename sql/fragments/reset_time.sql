-- When a lifecycle event ends a table's edges. The statement that creates a table may be logged a little earlier.
CASE WHEN event = 'created' THEN happened_at - 600000 ELSE happened_at END
