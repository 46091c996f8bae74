-- `columnSpelling` in lib/model/names.ts.
CASE WHEN startswith({1}, '`')
  THEN coalesce(nullif(replace(regexp_extract({1}, '(?s)^`((?:[^`]|``)+)`(?:[.].*)?$', 1), '``', '`'), ''), {1})
  ELSE {1} END
