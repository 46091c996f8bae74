-- Forgets pushed events that are now in a batch. Open-source Delta takes no subquery here.
DELETE FROM inbox WHERE array_contains(split(:receipts, ','), receipt);
