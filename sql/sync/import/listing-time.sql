-- When each of some listing files was first imported, if it was.
SELECT digest, listed_at FROM imported_listing WHERE digest IN (SELECT explode(split(:digests, ',')));
