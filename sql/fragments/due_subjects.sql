-- Of the rows of `subjects`, some that have not been read since what they rest on changed, or that an earlier
-- release could not read whole. Those of one text come together.
-- A stub's reading is gone, so any new one supersedes the flows that it gave.
SELECT s.*, coalesce(r.digest, CASE WHEN startswith(s.statement_id, 'folded:read') THEN '' END) AS digest, n.metastore,
  n.name AS target, p.name AS process
FROM subjects s
LEFT JOIN (@latest_readings(subjects)) r ON r.scope_id = s.scope_id AND r.process_id = s.process_id AND r.write_key = s.write_key
JOIN node n ON n.id = s.scope_id
LEFT JOIN node p ON p.id = s.process_id
WHERE r.read_at IS NULL OR r.read_at < s.changed_at OR (r.problem IS NOT NULL AND r.reader <> :reader)
ORDER BY s.text_id, s.last_seen
LIMIT @limit
