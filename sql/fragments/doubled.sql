-- Pointers that reach twice as far as those of {1}.
SELECT a.id, b.next_id, greatest(a.looseness, b.looseness) AS looseness, least(a.preference, b.preference) AS preference
FROM {1} a JOIN {1} b ON b.id = a.next_id
