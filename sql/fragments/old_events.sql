-- The drops, creations and listings before the cut, and whether a pruning takes each. Only listings end no edge.
SELECT *, event = 'listed' AND happened_at > min(happened_at) OVER (PARTITION BY node_id, event)
  AND row_number() OVER (PARTITION BY node_id, event ORDER BY happened_at DESC) > :listings_kept AS goes
FROM lifecycle WHERE since IS NULL AND happened_at < :cut
