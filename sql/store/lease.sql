-- Takes a lease that is free or has run out. Of two racing updates Delta commits one, and the other, sent again,
-- finds the lease taken.
UPDATE writer_lease SET holder = :holder, expires_at = :expires_at, clean = clean AND holder = '' WHERE expires_at < :now;

SELECT holder, clean FROM writer_lease;

UPDATE writer_lease SET expires_at = :expires_at WHERE holder = :holder;

UPDATE writer_lease SET holder = '', expires_at = 0, clean = :clean WHERE holder = :holder;
