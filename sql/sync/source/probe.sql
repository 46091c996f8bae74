-- Fails without the right to read the table, and reads none of it.
SELECT 1 AS readable FROM @table WHERE 1 = 0;

DESCRIBE SELECT * FROM @table;
