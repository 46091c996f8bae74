-- Every value that some attributes have had: of one node, or with -1 of all.
SELECT node_id, name, value, as_of, version FROM attribute
SEMI JOIN (@texts(:names, wanted_name)) wanted ON wanted_name = name
WHERE version <= :version AND (:node < 0 OR node_id = :node);
