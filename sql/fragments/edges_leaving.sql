-- The edges that leave each column in `walk`. Every column gives a row; link -1 stands for no edge that holds.
-- The limit cuts nothing. It tells the planner that the walk is the smaller side of the join.
SELECT coalesce(holding.link_id, -1) AS link_id, w.column_id AS near, coalesce(e.@far, -1) AS far
FROM (SELECT DISTINCT column_id FROM walk LIMIT CAST(:all_columns AS INT)) w
LEFT JOIN edge e ON e.@near = w.column_id
LEFT JOIN (SELECT DISTINCT link_id FROM (@holding_links) spans) holding ON holding.link_id = e.link_id
