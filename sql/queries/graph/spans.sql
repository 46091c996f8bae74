-- Spans that have come, and those that the follower has and that have gone.
SELECT scope_id, link_id, process_id, valid_from, valid_to, version <= :since AS withdrawn
FROM span
WHERE (@is_new AND (retired IS NULL OR retired > :version))
  OR (version <= :since AND retired > :since AND retired <= :version);
