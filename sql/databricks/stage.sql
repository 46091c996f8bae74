-- Replaced rather than dropped after use: Unity Catalog keeps every dropped table for a week.
CREATE OR REPLACE TABLE @table @delta AS SELECT @columns FROM (@query) staged
