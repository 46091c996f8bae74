-- Also for `statement_text`.
SELECT statement_id, started_at FROM @table
ANTI JOIN (SELECT statement_id FROM tmp_old_write WHERE stays) kept USING (statement_id)
WHERE started_at < :cut - @write_reach AND NOT @is_folded(statement_id);
