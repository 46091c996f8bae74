-- Uploaded rows, from a JSON list that holds one list of values for each.
SELECT @columns
FROM (SELECT explode(from_json(@json, 'ARRAY<ARRAY<STRING>>', map('mode', 'FAILFAST'))) AS fields) packed
