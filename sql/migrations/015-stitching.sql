-- What people have said of names that may be one dataset. Rows are only added, and the latest for a `kind` and
-- `name_key` counts; one that no longer `stands` takes it back. `kind` is `rule`, `merge` or `dismissal`.
-- A rule's keys are prefixes. `metastore` is that of `same_as`. `renames` packs a table, its column and the other's.
CREATE TABLE IF NOT EXISTS stitch (
  kind STRING, name STRING, name_key STRING, same_as STRING, same_as_key STRING, metastore STRING, renames STRING,
  stands BOOLEAN, reason STRING, actor STRING, decided_at BIGINT, version INT
) @delta;

-- The nodes that a rule or merge joins to `same_as`; the latest version for a node counts. `via` is the node that it
-- names: this one, or one that this is an alias of; -1 once parted. `by_rule` is empty for a merge.
CREATE TABLE IF NOT EXISTS stitched (
  node_id INT, via INT, same_as INT, by_rule STRING, renames STRING, version INT
) @delta;
