-- Why some nodes are one dataset.
SELECT DISTINCT node_id, same_as, evidence FROM alias_evidence SEMI JOIN (@ids(:nodes)) wanted ON wanted.id = same_as
WHERE column_name IS NULL AND node_id <> same_as AND version <= :version;
