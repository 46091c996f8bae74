-- Which of some links have an edge from one of :sources to one of :targets, and how it treats the value.
SELECT DISTINCT link_id, transform
FROM edge
SEMI JOIN (@ids(:links)) links ON links.id = link_id
WHERE link_id BETWEEN :first_link AND :last_link
  AND (:sources = '' OR source_column IN (@ids(:sources)))
  AND (:targets = '' OR target_column IN (@ids(:targets)));
