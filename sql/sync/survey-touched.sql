SELECT min(since) AS touched_from FROM tmp_touched;
