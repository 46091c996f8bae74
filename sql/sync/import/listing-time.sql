-- When a listing with this content was first imported, if it was.
SELECT listed_at FROM imported_listing WHERE digest = :digest ORDER BY version LIMIT 1;
