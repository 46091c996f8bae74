-- The drops, creations and listings before the cut, and whether a pruning takes each. A drop emptied a table, and stays.
SELECT *, event <> 'dropped' AND happened_at > min(happened_at) OVER (PARTITION BY node_id, event)
  AND row_number() OVER (PARTITION BY node_id, event ORDER BY happened_at DESC) > :spans_kept AS goes
FROM lifecycle WHERE since IS NULL AND happened_at < :cut
