SELECT c.id, c.dataset_id, c.spelling, c.listed
FROM dataset_column c SEMI JOIN (@ids(:datasets)) wanted ON wanted.id = c.dataset_id
WHERE @is_new;
