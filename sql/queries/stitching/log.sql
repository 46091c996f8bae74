SELECT kind, name, same_as, metastore, renames, stands, reason, actor, decided_at, version FROM stitch WHERE version <= :version;
