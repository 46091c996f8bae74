-- Log rows that may follow a drop or listing and have not been compared with it.
SELECT * FROM write_log WHERE version = :version
UNION ALL
SELECT * FROM write_log WHERE last_seen >= :absent_from AND version < :version
