-- Puts an event that could not be folded behind the others, as if it were to come again later.
UPDATE inbox SET received_at = :due WHERE receipt = :receipt;
