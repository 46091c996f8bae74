INSERT INTO stitch
SELECT kind, name, name_key, same_as, same_as_key, metastore, renames, stands, reason, actor, decided_at, :version
FROM @stage_stitch staged;
