-- The runs from before the cut that a pruning keeps.
SELECT process_id, run_id FROM tmp_old_run WHERE is_needed OR is_open OR may_judge
UNION
SELECT process_id, coalesce(run_id, write_key) FROM tmp_old_write WHERE stays
