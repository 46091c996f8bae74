-- The first id that a table has not used. Ids are dense, so that they index arrays.
(SELECT coalesce(max(id), -1) + 1 FROM {1})
