-- Spans and replacements that stand all stay, since each bounds a time in which a table held personal data.
SELECT DISTINCT retired FROM @table WHERE retired <= :oldest_version;
