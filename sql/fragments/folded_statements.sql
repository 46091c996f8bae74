-- The statements that a pruning's new stubs share.
SELECT DISTINCT folded_id, type, failed, text_id, read_to FROM tmp_old_statement
SEMI JOIN (SELECT statement_id FROM tmp_old_write WHERE folds) folding USING (statement_id)
