-- Followers learn of a changed stitch by the node's row in `alias`, so it gets one even if its dataset is the same.
INSERT INTO alias
SELECT s.node_id, coalesce(a.same_as, s.node_id), coalesce(a.part, 'whole'), :version
FROM stitched s LEFT JOIN (@aliases) a ON a.node_id = s.node_id
ANTI JOIN alias fresh ON fresh.node_id = s.node_id AND fresh.version = :version
WHERE s.version = :version;
