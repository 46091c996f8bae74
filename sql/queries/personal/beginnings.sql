-- When the evidence that is not held in memory starts.
SELECT name, min(as_of) AS since FROM attribute
WHERE version <= :version AND @is_mark(name) GROUP BY name
UNION ALL
SELECT 'reads', min(first_seen) FROM read_log WHERE version <= :version
UNION ALL
SELECT 'decisions', min(decided_at) FROM decision WHERE version <= :version;
