-- What the log says of some links, by process and kind, up to a time. `last_write` is when the process last
-- wrote those targets at all. The parts of a write share its key, so one that two origins describe counts once.
WITH logged AS (
  SELECT w.*, max(last_seen) OVER (PARTITION BY scope_id, process_id, write_key) AS write_end,
    max(last_seen) OVER (PARTITION BY scope_id, process_id) AS last_write
  FROM write_log w SEMI JOIN (@ids(:scopes)) scopes ON scopes.id = scope_id
  WHERE version <= :version AND first_seen <= :at
),
seen AS (
  SELECT w.process_id, l.kind, max(w.origin) AS origin, min(w.first_seen) AS first_seen, max(w.write_end) AS last_seen,
    max(w.last_write) AS last_write, count(DISTINCT w.write_key) AS logged_writes, min(w.version) AS first_version,
    count(DISTINCT CASE WHEN w.write_end >= t.until THEN w.write_key END) AS since_cut,
    max_by(coalesce(w.run_id, ''), w.last_seen) AS run_id, max_by(coalesce(w.actor, ''), w.last_seen) AS actor,
    max_by(CASE WHEN NOT @is_folded(w.statement_id) THEN w.statement_id ELSE '' END, w.last_seen) AS statement_id,
    max_by(@is_folded(w.write_key), w.last_seen) AS is_stub
  FROM (SELECT *, explode(split(links, ',')) AS listed_id FROM logged) w
  CROSS JOIN (@tallied_until) t
  JOIN link l ON l.id = CAST(w.listed_id AS INT)
  SEMI JOIN (@ids(:links)) wanted ON wanted.id = l.id
  GROUP BY w.process_id, l.kind
),
tallied AS (
  SELECT process_id, kind, sum(times) AS times FROM (
    SELECT DISTINCT t.node_id, t.process_id, t.links, t.times, l.kind
    FROM (
      SELECT *, explode(split(links, ',')) AS listed_id FROM tally SEMI JOIN (@ids(:scopes)) scopes ON scopes.id = node_id
      WHERE cut = (@tallied_until) AND links IS NOT NULL
    ) t
    JOIN link l ON l.id = CAST(t.listed_id AS INT)
    SEMI JOIN (@ids(:links)) wanted ON wanted.id = l.id
  ) stating GROUP BY process_id, kind
)
SELECT s.*, CAST(greatest(logged_writes, since_cut + coalesce(t.times, 0)) AS BIGINT) AS observations,
  b.committed_at AS learnt_at
FROM seen s JOIN batch b ON b.version = s.first_version
LEFT JOIN tallied t ON t.process_id = s.process_id AND t.kind = s.kind;
