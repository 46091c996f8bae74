-- Adds a query's rows to a table, by position.
INSERT INTO @table @query
