-- Takes away what a batch that never committed left behind. Only an engine without transactions needs it.
DELETE FROM node WHERE version > :version;
DELETE FROM dataset_column WHERE version > :version;
DELETE FROM attribute WHERE version > :version;
DELETE FROM link WHERE version > :version;
DELETE FROM edge WHERE version > :version;
DELETE FROM write_log WHERE version > :version;
DELETE FROM span WHERE version > :version;
DELETE FROM read_log WHERE version > :version;
DELETE FROM statement WHERE version > :version;
DELETE FROM run WHERE version > :version;
DELETE FROM lifecycle WHERE version > :version;
DELETE FROM alias_evidence WHERE version > :version;
DELETE FROM alias WHERE version > :version;
DELETE FROM run_event WHERE version > :version;
DELETE FROM run_event_body WHERE version > :version;
DELETE FROM imported_listing WHERE version > :version;
UPDATE span SET retired = NULL WHERE retired > :version;
