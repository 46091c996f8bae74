-- A hash of a group's column pairs that does not depend on their order. It only has to tell apart the sets
-- between one source and one target. The constants keep a null from shifting the arguments after it.
CAST(sum(CAST(xxhash64({1}, 1, {2}, 2, {3}, 3) AS DECIMAL(38, 0))) % 9223372036854775807 AS BIGINT)
