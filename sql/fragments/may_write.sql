-- Whether a row of the query history is of a type that can write.
upper(statement_type) NOT IN ('SELECT', 'SHOW', 'DESCRIBE', 'EXPLAIN', 'USE', 'SET', 'GRANT', 'REVOKE')
