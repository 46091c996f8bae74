-- The first use of a dataset after each drop of it, and after each complete listing that lacks it.
INSERT INTO lifecycle
WITH aliases AS (@aliases),
moved AS (@moved_nodes),
fresh_reads AS (
  SELECT dataset_id, day, run_id FROM read_log WHERE column_id = -1 AND version = :version
  UNION ALL
  SELECT dataset_id, day, run_id FROM read_log WHERE column_id = -1 AND last_seen >= :absent_from
  UNION ALL
  SELECT dataset_id, day, run_id FROM read_log SEMI JOIN moved ON moved.node_id = dataset_id WHERE column_id = -1
),
-- Of one reader's reads in a day, only the first and the last are sure to be logged, however they arrive.
reads AS (
  SELECT dataset_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen
  FROM read_log r
  SEMI JOIN fresh_reads f ON f.dataset_id = r.dataset_id AND f.day = r.day AND f.run_id IS NOT DISTINCT FROM r.run_id
  WHERE column_id = -1
  GROUP BY dataset_id, day, process_id, actor, run_id
),
fresh AS (SELECT scope_id, process_id, write_key, first_seen FROM (@fresh_writes) fresh WHERE NOT @is_stated(origin)),
-- A write begins with its first part, whichever came first.
writes AS (
  SELECT links, last_seen, min(first_seen) OVER (PARTITION BY scope_id, process_id, write_key) AS first_seen
  FROM write_log SEMI JOIN fresh USING (scope_id, process_id, write_key)
  WHERE last_seen >= (SELECT min(first_seen) FROM fresh) - @write_reach AND revision >= 0
),
-- A use lasts from `counts_from` to `used_at`, and more facts only widen that.
uses AS (
  SELECT DISTINCT coalesce(a.same_as, u.node_id) AS node_id, u.node_id AS used_as, u.used_at, u.counts_from FROM (
    SELECT explode(array(l.source_id, l.target_id)) AS node_id, w.last_seen AS used_at, w.first_seen AS counts_from
    FROM (SELECT *, explode(split(links, ',')) AS listed_id FROM writes) w
    JOIN link l ON l.id = CAST(w.listed_id AS INT)
    UNION ALL
    SELECT dataset_id, last_seen, first_seen FROM reads
  ) u
  LEFT JOIN aliases a ON a.node_id = u.node_id
),
absences AS (
  SELECT * FROM (
    SELECT node_id, event, happened_at AS since,
      lead(happened_at, 1, @open_end) OVER (PARTITION BY node_id, event ORDER BY happened_at) AS until
    FROM lifecycle WHERE event IN ('listed', 'dropped')
  ) intervals
  WHERE until >= (SELECT min(counts_from) FROM uses)
),
after_listing AS (
  SELECT u.node_id, u.used_as, u.counts_from, a.since
  FROM uses u
  JOIN node n ON n.id = u.node_id
  JOIN node c ON c.metastore = n.metastore AND c.name = split_part(n.name, '.', 1) || '.*'
  JOIN absences a ON a.node_id = c.id AND a.since < u.used_at AND u.counts_from <= a.until
  ANTI JOIN (
    SELECT l.source_id, s.valid_from, s.valid_to FROM span s JOIN link l ON l.id = s.link_id
    WHERE l.kind = 'listed' AND s.retired IS NULL
  ) listed ON listed.source_id = u.node_id AND listed.valid_from <= a.since AND a.since < listed.valid_to
),
after_drop AS (
  SELECT a.node_id, u.used_as, u.counts_from, a.since
  FROM absences a
  LEFT JOIN aliases s ON s.node_id = a.node_id
  JOIN uses u ON u.node_id = coalesce(s.same_as, a.node_id) AND a.since < u.used_at AND u.counts_from <= a.until
  WHERE a.event = 'dropped'
),
revivals AS (
  SELECT node_id, greatest(min(counts_from), since) AS happened_at, since, used_as
  FROM (SELECT * FROM after_listing UNION ALL SELECT * FROM after_drop) found GROUP BY node_id, since, used_as
)
SELECT r.node_id, 'revived', r.happened_at, r.since, r.used_as, :version
FROM revivals r
ANTI JOIN lifecycle o ON o.event = 'revived' AND o.node_id = r.node_id AND o.since = r.since
  AND o.used_as = r.used_as AND o.happened_at <= r.happened_at;
