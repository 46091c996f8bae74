-- The rows of writes that a pruning may fold. No CTE, which DuckDB would copy whole, with every stub ever made.
SELECT * FROM write_log WHERE first_seen < :cut + @write_reach AND origin <> 'listing' AND NOT @is_stated(origin)
