-- Whether a kind of dataset is its definition, so that every write to it replaces it.
({1} IN ('view', 'metric_view', 'materialized_view'))
