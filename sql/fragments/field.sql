-- A text that can be packed: not null, and without the two separators.
replace(replace(coalesce({1}, ''), chr(30), ' '), chr(31), ' ')
