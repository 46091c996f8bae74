-- Also for `text_table`.
SELECT id, id AS text_id FROM sql_text
ANTI JOIN (
  SELECT text_id FROM statement_text WHERE started_at >= :cut - @write_reach OR @is_folded(statement_id)
  UNION ALL
  SELECT text_id FROM tmp_old_statement
  UNION ALL
  SELECT text_id FROM view_definition
) used ON used.text_id = id;
