-- The table that a dbt staging name or a pipeline's backing table serves; empty for any other name.
regexp_extract({1}, '^(.+)__dbt_(?:tmp|stg|backup)[0-9_]*$', 1)
|| regexp_extract({1}, '^(.+[.])__materialization_mat_.+_[0-9]+$', 1)
|| regexp_extract({1}, '[.]__materialization_mat_(?:[0-9a-f]{8,8}(?:[_-][0-9a-f]{4,4}){3,3}[_-][0-9a-f]{12}|[^_]+)_(.+)_[0-9]+$', 1)
