-- The links whose history up to :at differs between two versions. A span that only ends later does not.
WITH differing AS (
  SELECT link_id, process_id, valid_to, sum(balance) AS balance FROM (
    SELECT link_id, process_id, valid_from, least(valid_to, :at + 1) AS valid_to,
      CASE WHEN version > :since THEN 1 ELSE -1 END AS balance
    FROM span WHERE valid_from <= :at AND (@is_changed_span)
      -- Pruning deletes older spans once they are withdrawn, and an earlier format joined them, which is no news.
      AND valid_to >= (SELECT coalesce(max(cut), 0) FROM pruning)
  ) changed
  GROUP BY link_id, process_id, valid_from, valid_to
)
SELECT link_id, process_id, bool_or(balance > 0 AND valid_to > :at) AS holds
FROM differing WHERE balance <> 0 GROUP BY link_id, process_id;
