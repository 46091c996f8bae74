-- Links with a span at :at. The traversal then applies the few rules that hide a link with a span.
SELECT link_id FROM span
WHERE version <= :version AND (retired IS NULL OR retired > :version) AND valid_from <= :at AND :at < valid_to
