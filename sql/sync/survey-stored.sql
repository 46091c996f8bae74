-- What the batch has added, and so what must be derived again.
SELECT writes.new_writes, absences.*,
  (SELECT count(*) FROM attribute WHERE version = :version AND name = 'kind') AS new_kinds,
  (SELECT count(*) FROM edge WHERE version = :version) AS new_edges,
  @next_id(dataset_column) - (SELECT coalesce(max(id), -1) + 1 FROM dataset_column WHERE version < :version) AS new_columns,
  (SELECT count(*) FROM node WHERE version = :version)
    + (SELECT count(*) FROM alias_evidence WHERE version = :version)
    -- A write to a renamed table's old name, or a backing table's first link, can change who is who.
    + (SELECT count(*) FROM tmp_stated SEMI JOIN alias_evidence e ON e.node_id = scope_id AND e.evidence = 'rename')
    + (SELECT count(*) FROM tmp_stated SEMI JOIN tmp_name n ON n.id = source_id
        AND startswith(n.name, '__databricks_internal.') WHERE supplies_link) AS identity_changes
FROM (SELECT count(*) AS new_writes FROM write_log WHERE version = :version) writes
CROSS JOIN (
  SELECT count(CASE WHEN event = 'dropped' THEN 1 END) AS drops,
    count(CASE WHEN event = 'listed' THEN 1 END) AS listings,
    count(CASE WHEN version = :version THEN 1 END) AS new_events,
    coalesce(min(CASE WHEN version = :version AND event <> 'created' THEN happened_at END), @open_end) AS absent_from
  FROM lifecycle WHERE event IN ('dropped', 'listed', 'created')
) absences;
