-- The bounds repeat the list, in a form that lets the engine skip files.
SELECT link_id, source_column, target_column
FROM edge SEMI JOIN (@ids(:links)) wanted ON wanted.id = link_id
WHERE link_id BETWEEN :first_link AND :last_link;
