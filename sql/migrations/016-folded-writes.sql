-- From this format on, pruning folds a write to a stub in `write_log` (see sql/retention/plan.sql), and adds nothing
-- to `tally`. That goes on counting what earlier formats pruned, before its latest `cut`.

-- The days before the cut on which a process read a dataset or column, written outside batches. `days` has a bit
-- for each of 60 days from `first_day` on.
CREATE TABLE IF NOT EXISTS past_reads (dataset_id INT, column_id INT, process_id INT, first_day INT, days BIGINT) @delta;
