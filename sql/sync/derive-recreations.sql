-- A dropped table is created again by the first write that ends after the drop. An imported export writes nothing.
INSERT INTO lifecycle
WITH aliases AS (@aliases),
written AS (
  SELECT coalesce(a.same_as, w.scope_id) AS scope_id, w.scope_id AS used_as, w.first_seen, w.last_seen
  FROM (@fresh_writes) w LEFT JOIN aliases a ON a.node_id = w.scope_id
  WHERE coalesce(a.part, 'whole') <> 'staging' AND NOT @is_stated(w.origin)
),
drops AS (
  SELECT node_id, happened_at, lead(happened_at, 1, @open_end) OVER (PARTITION BY node_id ORDER BY happened_at) AS until
  FROM lifecycle WHERE event = 'dropped'
),
first_writes AS (
  SELECT d.node_id, greatest(min(w.first_seen), d.happened_at + 1) AS happened_at, d.happened_at AS since, w.used_as
  FROM drops d LEFT JOIN aliases a ON a.node_id = d.node_id
  JOIN written w ON w.scope_id = coalesce(a.same_as, d.node_id) AND w.last_seen > d.happened_at AND w.first_seen <= d.until
  GROUP BY d.node_id, d.happened_at, w.used_as
)
SELECT f.node_id, 'recreated', f.happened_at, f.since, f.used_as, :version
FROM first_writes f
ANTI JOIN lifecycle o ON o.event = 'recreated' AND o.node_id = f.node_id AND o.since = f.since
  AND o.used_as = f.used_as AND o.happened_at <= f.happened_at;
