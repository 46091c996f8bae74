-- The derivations that some files state at a time.
SELECT p.name AS process, t.name AS target, d.body
FROM span s
JOIN node p ON p.id = s.process_id
SEMI JOIN (@texts(:names, wanted_name)) wanted ON wanted_name = p.name
JOIN link l ON l.id = s.link_id AND l.kind IN ('derived', 'partly_derived')
JOIN node t ON t.id = l.target_id
JOIN derivation d ON d.id = l.digest
WHERE s.retired IS NULL AND s.valid_from <= :at AND :at < s.valid_to;
