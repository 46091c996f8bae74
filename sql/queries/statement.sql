SELECT max(type) AS type, max(actor) AS actor, max(duration_ms) AS duration_ms
FROM statement
WHERE statement_id = :statement_id AND version <= :version AND started_at >= :seen_at - @write_reach
  AND (started_at <= :seen_at + @write_reach OR started_at = @open_end);
