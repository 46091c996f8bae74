-- As `Store.write`. A script cannot renew a lease while a statement runs, so it takes one that outlasts the task.
-- Nor can it sleep, so it waits by asking again.
SET (:wait_until, :expires_at, :lease_holder) = (SELECT @clock + @wait, :deadline + @margin, '');
WHILE :lease_holder <> :holder DO
  SET :now = @clock;
  BEGIN
    -- Delta undid the statement in favour of another writer's.
    DECLARE EXIT HANDLER FOR SQLSTATE '2D521' BEGIN END;
    @take;
  END;
  SET (:lease_holder, :clean) = (SELECT holder, clean FROM (@read_lease) lease);
  IF :lease_holder <> :holder AND :now >= :wait_until THEN
    SELECT raise_error('Another Headwater process is writing to this store. The next run tries again.');
  END IF;
END WHILE;
SET (:version, :home_metastore, :newest_stored, :is_pruned) = (
  SELECT coalesce(max(version), 0), coalesce(max(home_metastore), @home), max(newest_event), count(cut) > 0 FROM (@head) head
);
IF NOT :clean THEN
@roll_back
END IF;
SET (:version, :lacks_home) = (SELECT :version + 1, :home_metastore IS NULL);
@stage
@fold
IF size(:due) > 0 THEN
  @claim
  SET :now = @clock;
  @note_lags;
END IF;
SET (:committed_at, :home_metastore, :newest_event, :clean, :free_at, :all_rows, :all_new_edges) = (
  SELECT @clock, nullif(:home_metastore, ''),
    CASE WHEN :newest_stored > @clock OR :newest_event > @clock THEN @clock ELSE greatest(:newest_stored, :newest_event) END, true, 0,
    :all_rows + :row_count, :all_new_edges + :new_edges
);
@guard
@commit;
@release;
