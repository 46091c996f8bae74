-- Whether a sync keeps what is in this catalog and schema, both case-folded.
NOT (@is_among({1}, :excluded) OR {2} = 'information_schema' OR {1} || '.' || {2} = :store_schema)
