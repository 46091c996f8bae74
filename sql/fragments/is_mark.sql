-- Whether the attribute named {1} holds tags, by any author, or else masks or classes.
(startswith({1}, 'table_tags') OR startswith({1}, 'column_tags') OR {1} IN ('column_classes', 'column_masks'))
