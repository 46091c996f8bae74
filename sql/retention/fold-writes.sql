-- All the parts of a write have one `day`, so they change their key at once.
MERGE INTO write_log t USING (SELECT * FROM (@rule) due WHERE day BETWEEN :first_day AND :last_day) d ON @is_match
WHEN MATCHED AND d.goes THEN DELETE
WHEN MATCHED THEN UPDATE SET write_key = @folded_key(d.write_key), revision = d.new_revision, run_id = d.new_run,
  statement_id = d.new_statement, actor = NULL;
