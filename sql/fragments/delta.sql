-- The DuckDB engine takes this out.
USING DELTA
