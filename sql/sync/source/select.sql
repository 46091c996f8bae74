-- Chosen columns of a table or of a bracketed query.
SELECT @columns FROM @relation chosen;
