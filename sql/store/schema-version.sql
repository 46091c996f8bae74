-- Every release keeps this table as it is, so that any of them can tell what wrote a store.
CREATE TABLE IF NOT EXISTS schema_version (version INT) @delta;

SELECT coalesce(max(version), 0) AS version FROM schema_version;
