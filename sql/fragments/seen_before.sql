-- A table's creation ends the edges last seen before this: the creating statement may have begun six hours earlier.
CASE WHEN event = 'created' THEN happened_at - 21600000 ELSE happened_at END
