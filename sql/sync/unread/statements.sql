-- Texts whose latest reading gave nothing, most recently run first, each with one of the tables that it writes.
-- A write whose key is not its statement's id stands for itself. A stub is left to the last write like it, which is whole.
WITH failed AS (
  SELECT DISTINCT scope_id, process_id, write_key FROM reading
  WHERE problem IN ('syntax', 'too_large', 'fault') AND NOT @is_folded(write_key)
),
unread AS (SELECT * FROM (@latest_readings(failed)) latest WHERE problem IN ('syntax', 'too_large', 'fault')),
texts AS (
  SELECT u.scope_id, u.write_key, u.problem, u.reader, x.text_id, x.statement_id, x.started_at AS seen_at
  FROM unread u LEFT JOIN statement_text x ON x.statement_id = u.write_key WHERE u.process_id <> -1
  UNION ALL
  SELECT u.scope_id, u.write_key, u.problem, u.reader, d.text_id, NULL, d.as_of
  FROM unread u JOIN view_definition d ON d.node_id = u.scope_id AND CAST(d.as_of AS STRING) = u.write_key
  WHERE u.process_id = -1
),
grouped AS (
  SELECT coalesce(text_id, md5(write_key)) AS id, max(problem) AS problem, max(reader) AS tried_by,
    count(DISTINCT write_key) AS times, max(nullif(seen_at, @open_end)) AS last_seen,
    max_by(statement_id, seen_at) AS statement_id, min(scope_id) AS scope_id
  FROM texts GROUP BY coalesce(text_id, md5(write_key))
),
page AS (
  SELECT *, count(*) OVER () AS total FROM grouped
  ANTI JOIN (SELECT id FROM unread_event WHERE origin = 'dismissed') dismissed USING (id)
  ORDER BY coalesce(last_seen, 0) DESC, id LIMIT @limit OFFSET @offset
)
SELECT p.id, p.problem, p.tried_by, p.times, p.last_seen, p.statement_id, p.total, n.metastore, n.name AS target,
  substr(t.body, 1, @length) AS excerpt
FROM page p JOIN node n ON n.id = p.scope_id LEFT JOIN sql_text t ON t.id = p.id
ORDER BY coalesce(p.last_seen, 0) DESC, p.id;

-- Statements whose text was too long to keep, or could not be cleared of its literals.
SELECT count(*) AS total FROM statement_text WHERE text_id IS NULL AND version <= (SELECT max(version) FROM batch);
