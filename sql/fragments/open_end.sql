-- The end of a span that still holds: the largest whole number that JavaScript keeps exactly.
9007199254740991
