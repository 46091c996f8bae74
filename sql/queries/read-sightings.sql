-- The same as sightings.sql for the observed reads of some datasets or, if :columns is not -1, of those columns.
WITH logged AS (
  SELECT * FROM read_log
  SEMI JOIN (@ids(:datasets)) datasets ON datasets.id = dataset_id
  SEMI JOIN (@ids(:columns)) wanted ON wanted.id = column_id
  WHERE version <= :version AND first_seen <= :at
),
seen AS (
  SELECT process_id, 'read' AS kind, max(origin) AS origin, min(first_seen) AS first_seen,
    max(CASE WHEN last_seen <= :at THEN last_seen ELSE first_seen END) AS last_seen, min(version) AS first_version,
    max_by(coalesce(run_id, ''), last_seen) AS run_id, max_by(coalesce(actor, ''), last_seen) AS actor, '' AS statement_id
  FROM logged GROUP BY process_id
),
counted AS (
  SELECT process_id, count(*) AS all_days, count(CASE WHEN day >= t.until / @one_day THEN 1 END) AS since_cut FROM (
    SELECT process_id, day FROM logged
    UNION
    SELECT process_id, first_day + place FROM (
      SELECT *, explode(sequence(0, 59)) AS place FROM past_reads
      SEMI JOIN (@ids(:datasets)) datasets ON datasets.id = dataset_id
      SEMI JOIN (@ids(:columns)) wanted ON wanted.id = column_id
    ) pruned WHERE (days & CAST(power(2, place) AS BIGINT)) <> 0
  ) each_day CROSS JOIN (@tallied_until) t GROUP BY process_id
),
-- Days under two names of a dataset may be the same days.
tallied AS (
  SELECT process_id, max(times) AS times FROM tally
  SEMI JOIN (@ids(:datasets)) datasets ON datasets.id = node_id
  SEMI JOIN (@ids(:columns)) wanted ON wanted.id = column_id
  WHERE cut = (@tallied_until) AND links IS NULL GROUP BY process_id
)
SELECT s.*, false AS is_stub, greatest(c.all_days, c.since_cut + coalesce(t.times, 0)) AS observations, s.last_seen AS last_write,
  b.committed_at AS learnt_at
FROM seen s JOIN counted c ON c.process_id = s.process_id JOIN batch b ON b.version = s.first_version
LEFT JOIN tallied t ON t.process_id = s.process_id;
