-- The statements whose text, lineage rows or schemas have come since the mark, with about when they ran.
SELECT statement_id, started_at, version FROM statement_text WHERE @is_new AND text_id IS NOT NULL
UNION ALL
SELECT statement_id, last_seen, version FROM write_log
WHERE @is_new AND origin = 'unity_catalog' AND statement_id IS NOT NULL
UNION ALL
-- A folded statement stands for any number that ran before its `started_at`.
SELECT x.statement_id, CASE WHEN @is_folded(x.statement_id) THEN @open_end ELSE x.started_at END, s.version
FROM statement_text x JOIN (@stale_texts) s ON s.text_id = x.text_id
WHERE x.started_at >= s.since - @write_reach AND x.version <= :version
