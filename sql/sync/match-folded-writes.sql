-- Rows of a write that pruning has folded take its stub's key, and so are a repeat or a further part of it.
MERGE INTO tmp_stated t USING (
  SELECT process_id, write_key, count(run_id) > 0 AS has_run,
    max(CASE WHEN origin = 'openlineage' THEN revision END) AS revision
  FROM write_log
  WHERE last_seen BETWEEN :window_start AND :window_end AND @is_folded(write_key) GROUP BY process_id, write_key
) stub
ON t.scope_id IS NOT NULL AND t.revision >= 0 AND t.process_id = stub.process_id AND @folded_key(t.write_key) = stub.write_key
WHEN MATCHED THEN UPDATE SET write_key = stub.write_key, run_id = CASE WHEN stub.has_run THEN t.run_id END,
  -- The other events of a run that ended are gone, so some that come later must not supersede them.
  revision = CASE WHEN t.origin = 'openlineage' THEN least(t.revision, stub.revision) ELSE t.revision END;
