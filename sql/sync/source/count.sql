-- The size of a slice, known before the store is held.
SELECT count(*) AS row_count FROM (@query) slice;
