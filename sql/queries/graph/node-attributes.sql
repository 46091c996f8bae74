-- What is needed to name any node; other attributes are read when one node is opened.
SELECT node_id, name, value, as_of FROM attribute WHERE @is_new AND name IN ('kind', 'label', 'spelling', 'url');
