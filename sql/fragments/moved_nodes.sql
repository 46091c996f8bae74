-- Nodes stored by an earlier batch that this one has joined to another, or parted from it.
SELECT node_id FROM alias SEMI JOIN (SELECT id FROM node WHERE version < :version) older ON older.id = node_id
WHERE version = :version
