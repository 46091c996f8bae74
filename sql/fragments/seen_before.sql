-- A table's creation ends the edges last seen before this: the creating statement may be logged a little earlier.
CASE WHEN event = 'created' THEN happened_at - 600000 ELSE happened_at END
