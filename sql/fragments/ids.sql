-- A comma-separated list of whole numbers, as a relation with one column, `id`.
SELECT CAST(item AS BIGINT) AS id FROM (SELECT explode(split({1}, ',')) AS item) items WHERE item <> ''
