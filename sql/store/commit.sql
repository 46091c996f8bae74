-- The last statement of a batch: with this row, readers see it.
INSERT INTO batch SELECT :version, :committed_at, CAST(:home_metastore AS STRING), CAST(:newest_event AS BIGINT);
