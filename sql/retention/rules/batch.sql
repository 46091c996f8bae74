-- Evidence says when the batch landed that first brought a write or read.
SELECT version FROM batch
ANTI JOIN (
  SELECT min(version) AS version FROM write_log WHERE last_seen < :cut GROUP BY scope_id, process_id, links
  UNION SELECT version FROM write_log WHERE version < :oldest_version AND last_seen >= :cut
  UNION SELECT version FROM read_log WHERE version < :oldest_version AND first_seen >= :cut
  UNION SELECT version FROM read_log SEMI JOIN tmp_kept_read USING (dataset_id, process_id, day)
) used USING (version)
WHERE version < :oldest_version;
