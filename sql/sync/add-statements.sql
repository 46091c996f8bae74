-- Keeps the history's statements that can write, unless the same is already stored.
INSERT INTO statement
WITH staged AS (
  SELECT DISTINCT statement_id, upper(statement_type) AS type,
    coalesce(upper(execution_status) IN ('FAILED', 'CANCELED', 'CANCELLED'), false) AS failed, executed_by AS actor,
    coalesce(unix_millis(start_time), @open_end) AS started_at, total_duration_ms AS duration_ms
  FROM @stage_query_history history
  WHERE statement_id IS NOT NULL AND @may_write
    AND upper(coalesce(execution_status, '')) NOT IN ('QUEUED', 'STARTED', 'COMPILING', 'COMPILED', 'RUNNING')
)
SELECT s.statement_id, s.type, s.failed, s.actor, s.started_at, s.duration_ms, :version
FROM staged s
ANTI JOIN (SELECT * FROM statement WHERE started_at BETWEEN :first_statement AND :last_statement) o
  ON o.started_at = s.started_at AND o.statement_id = s.statement_id AND o.type = s.type AND o.failed = s.failed
ORDER BY s.started_at;
