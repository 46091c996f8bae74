-- Times are milliseconds since 1970, UTC. `version` is the batch that added a row: readers ignore the rows
-- of a batch that is not yet in `batch`, and the next writer deletes them.

-- One row for each committed batch, written last.
CREATE TABLE IF NOT EXISTS batch (version INT, committed_at BIGINT, home_metastore STRING, newest_event BIGINT) @delta;

-- Datasets, processes, consumers and catalogs. `metastore` is empty for the home one and outside Unity Catalog.
CREATE TABLE IF NOT EXISTS node (id INT, metastore STRING, name STRING, version INT) @delta;

-- One id for each `name`, which is case-folded; one row for each spelling of it, listed by a catalog or not.
CREATE TABLE IF NOT EXISTS dataset_column (
  id INT, dataset_id INT, name STRING, spelling STRING, listed BOOLEAN, version INT
) @delta;

-- Owner, kind, schema, tags and so on. A value holds from `as_of` until the next of that name.
CREATE TABLE IF NOT EXISTS attribute (node_id INT, name STRING, value STRING, as_of BIGINT, version INT) @delta;

-- A distinct set of edges of one kind from one node to another, stored once however often it is written.
-- Beside the four edge kinds: `write` (no known source) and `listed`, both from a dataset to itself, and `unpaired`.
CREATE TABLE IF NOT EXISTS link (
  id INT, source_id INT, target_id INT, kind STRING, has_columns BOOLEAN, through_view BOOLEAN, digest BIGINT,
  version INT
) @delta;

-- `target_column` is -1 where the edge ends at the link's target as a whole. Links without columns have no rows.
CREATE TABLE IF NOT EXISTS edge (
  link_id INT, source_column INT, target_column INT, transform STRING, version INT
) @delta;

-- One row for each write, or for each part of it where its rows came in several batches. `links` lists link ids.
-- `scope_id` is what a replacement replaces: the target, or the catalog of a listing, or a declaring file.
-- `replaces` is what the source itself says; null where a lineage row does not give its target's type.
CREATE TABLE IF NOT EXISTS write_log (
  scope_id INT, process_id INT, write_key STRING, revision INT, first_seen BIGINT, last_seen BIGINT,
  links STRING, replaces BOOLEAN, origin STRING, run_id STRING, statement_id STRING, actor STRING, version INT
) @delta;

-- When each link holds, by process. Derived from `write_log`; a span is withdrawn by setting `retired` to a version.
-- Observed reads never end: their spans have `scope_id` -1 and no rows in `write_log`.
CREATE TABLE IF NOT EXISTS span (
  scope_id INT, link_id INT, process_id INT, valid_from BIGINT, valid_to BIGINT, version INT, retired INT
) @delta;

-- Who read what, by UTC day. `column_id` is -1 on the row for the dataset as a whole, which alone names the run.
CREATE TABLE IF NOT EXISTS read_log (
  dataset_id INT, column_id INT, process_id INT, day INT, actor STRING, run_id STRING, origin STRING,
  first_seen BIGINT, last_seen BIGINT, version INT
) @delta;

-- Statements that can write, from the query history. An unknown start is 2^53 - 1, so that no time filter skips it.
CREATE TABLE IF NOT EXISTS statement (
  statement_id STRING, type STRING, failed BOOLEAN, actor STRING, started_at BIGINT, duration_ms BIGINT, version INT
) @delta;

-- Reports on runs; the one last seen gives the state. `full_refresh` is `*`, or a JSON list of table names.
CREATE TABLE IF NOT EXISTS run (
  process_id INT, run_id STRING, started_at BIGINT, last_seen BIGINT, state STRING, full_refresh STRING, version INT
) @delta;

-- `dropped`, `created` and, for a catalog, completely `listed`, as sources state them. `recreated` is the first
-- write after the drop at `since`; `revived` is the first use after the drop or listing at `since`. Of several
-- for one `since`, the earliest counts, if the name that it used, `used_as`, is still of that dataset.
CREATE TABLE IF NOT EXISTS lifecycle (
  node_id INT, event STRING, happened_at BIGINT, since BIGINT, used_as INT, version INT
) @delta;

-- Reasons to think that a node is another, or that a column of it is, with the earliest time each was seen.
CREATE TABLE IF NOT EXISTS alias_evidence (
  node_id INT, same_as INT, evidence STRING, column_name STRING, same_as_column STRING, seen_at BIGINT, version INT
) @delta;

-- Derived from `alias_evidence` and the names; the latest version for a node counts.
-- `part` is `whole`, `staging`, or `under` for a path below the table's location.
CREATE TABLE IF NOT EXISTS alias (node_id INT, same_as INT, part STRING, version INT) @delta;

-- OpenLineage events, so that a run can be read whole whenever another of its events comes. A `run_key` is a
-- hash of the run id. What events say of datasets repeats from run to run, so each `body` is kept once.
CREATE TABLE IF NOT EXISTS run_event (
  run_key BIGINT, run_id STRING, process STRING, event_type STRING, event_time BIGINT, body_digest STRING, version INT
) @delta;
CREATE TABLE IF NOT EXISTS run_event_body (digest STRING, body STRING, version INT) @delta;

-- When an undated listing was first imported, by the digest of its content.
CREATE TABLE IF NOT EXISTS imported_listing (digest STRING, listed_at BIGINT, version INT) @delta;

-- The tables below are written outside batches.

-- Pushed events that were acknowledged and are not yet in a batch.
CREATE TABLE IF NOT EXISTS inbox (receipt STRING, received_at BIGINT, event STRING) @delta;

-- The outcome of each attempt to read a source; the latest for a source counts. `state` is `ok`, `missing`
-- (optional, and not granted) or `failing`. `read_until` is how far it has been read without a hole.
CREATE TABLE IF NOT EXISTS source_status (
  source STRING, state STRING, message STRING, checked_at BIGINT, read_until BIGINT
) @delta;

-- Labels of the store as a whole, such as `sample`.
CREATE TABLE IF NOT EXISTS store_label (label STRING) @delta;

-- One row: who may write, on an engine that several processes share. `clean` is false while a batch that did
-- not commit may have left rows behind.
CREATE TABLE IF NOT EXISTS writer_lease @delta AS SELECT '' AS holder, CAST(0 AS BIGINT) AS expires_at, true AS clean;
