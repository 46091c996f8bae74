-- The event bodies with the given digests.
SELECT digest, body FROM run_event_body WHERE digest IN (SELECT explode(split(:digests, ',')));
