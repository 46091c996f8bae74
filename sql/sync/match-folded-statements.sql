-- A statement whose write pruning has folded gets that back under its own id, to judge it and to have its text read.
INSERT INTO write_log
SELECT DISTINCT w.scope_id, w.process_id, w.write_key, w.revision, w.first_seen, w.last_seen, w.links, w.replaces, w.origin,
  w.run_id, s.statement_id, CAST(NULL AS STRING), :version
FROM (
  SELECT * FROM write_log WHERE @is_folded(statement_id) AND origin <> 'sql'
    AND last_seen BETWEEN (CASE WHEN :last_statement = @open_end THEN 0 ELSE :first_statement END) - @write_reach
      AND :last_statement + @write_reach
) w
JOIN statement s ON s.version = :version AND @folded_key(s.statement_id) = w.write_key;
