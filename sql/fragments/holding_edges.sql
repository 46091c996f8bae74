-- Edges with a span at :at. The traversal then applies the few rules that hide an edge with a span.
SELECT link_id, source_column, target_column FROM edge
SEMI JOIN (
  SELECT link_id FROM span
  WHERE version <= :version AND (retired IS NULL OR retired > :version) AND valid_from <= :at AND :at < valid_to
) holding USING (link_id)
