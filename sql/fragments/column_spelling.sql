-- `columnSpelling` in lib/model/names.ts. The added dot stands for the end, which Java also finds before a line break.
CASE WHEN startswith({1}, '`')
  THEN coalesce(nullif(replace(regexp_extract({1} || '.', '^`((?:[^`]|``)+)`[.]', 1), '``', '`'), ''), {1})
  ELSE {1} END
