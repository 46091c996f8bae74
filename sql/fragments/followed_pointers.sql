-- `after_16`: where each pointer leads in 16 steps, found by doubling.
after_2 AS (@doubled(tmp_pointer)),
after_4 AS (@doubled(after_2)),
after_8 AS (@doubled(after_4)),
after_16 AS (@doubled(after_8))
