INSERT INTO schema_version SELECT :version;
