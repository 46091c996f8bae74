-- The edges that leave each column in `walk`. A column with none gives one row, with link -1.
SELECT coalesce(e.link_id, -1) AS link_id, w.column_id AS near, coalesce(e.@far, -1) AS far
FROM (SELECT DISTINCT column_id FROM walk) w
LEFT JOIN (SELECT * FROM edge SEMI JOIN (@holding_links) holding USING (link_id)) e ON e.@near = w.column_id
