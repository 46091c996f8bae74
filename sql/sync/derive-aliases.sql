-- Follows the pointers 16 steps by doubling, to a node that points at itself or into a ring, and stores what changed.
INSERT INTO alias
WITH @followed_pointers,
resolved AS (
  SELECT a.id AS node_id, best.id AS same_as,
    CASE a.looseness WHEN 0 THEN 'whole' WHEN 1 THEN 'staging' ELSE 'under' END AS part
  FROM after_16 a JOIN after_16 ring ON ring.id = a.next_id JOIN tmp_pointer best ON best.preference = ring.preference
  WHERE best.id <> a.id
)
SELECT coalesce(r.node_id, o.node_id), coalesce(r.same_as, o.node_id), coalesce(r.part, 'whole'), :version
FROM resolved r FULL JOIN (@aliases) o ON o.node_id = r.node_id
WHERE r.same_as IS DISTINCT FROM o.same_as OR r.part IS DISTINCT FROM o.part;
