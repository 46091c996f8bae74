-- Whom a missing grant must be made to.
SELECT current_user() AS name;
