-- The metastore that a listing describes.
SELECT DISTINCT metastore_id AS name FROM (@source) source_rows WHERE metastore_id IS NOT NULL;
