-- The writes of {1} by scope, process and links, with the first and last time of each slice of time in a list.
-- A write has its own slice where its scope has at most :slices. Otherwise slices are a power of two long and start
-- at a multiple of that, so that those of later writes can be joined to them, as lib/graph/personal/slices.ts does.
SELECT scope_id, process_id, links, CAST(sum(writes) AS BIGINT) AS writes,
  array_join(sort_array(collect_set(CAST(first_seen AS STRING) || ',' || CAST(last_seen AS STRING))), ',') AS times
FROM (
  SELECT scope_id, process_id, links, count(*) AS writes, min(first_seen) AS first_seen, max(last_seen) AS last_seen
  FROM (
    SELECT r.*, floor(r.last_seen / e.width) AS slice FROM {1} r JOIN (
      SELECT scope_id, CASE WHEN count(*) <= :slices THEN 1
        ELSE @slice_width(max(last_seen) - min(first_seen)) END AS width
      FROM {1} GROUP BY scope_id
    ) e ON e.scope_id = r.scope_id
  ) placed
  GROUP BY scope_id, process_id, links, slice
) slices
GROUP BY scope_id, process_id, links
