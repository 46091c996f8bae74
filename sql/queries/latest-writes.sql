-- When, within a range, each process last stated any of some links, and as whom. Unlike sightings.sql it reads
-- none of the log's long ids.
WITH lists AS (
  SELECT process_id, links, coalesce(actor, '') AS actor, max(last_seen) AS last_seen
  FROM write_log SEMI JOIN (@ids(:scopes)) scopes ON scopes.id = scope_id
  WHERE version <= :version AND first_seen <= :at AND last_seen BETWEEN :earliest AND :latest
  GROUP BY 1, 2, 3
)
SELECT process_id, max(last_seen) AS last_seen, max_by(actor, last_seen) AS actor
FROM (SELECT *, explode(split(links, ',')) AS listed_id FROM lists) listed
SEMI JOIN (@ids(:links)) wanted ON wanted.id = CAST(listed_id AS INT)
GROUP BY process_id;
