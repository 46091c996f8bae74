-- `nodeKey` in lib/model/names.ts.
CASE WHEN @is_path({1}) THEN @normal_path({1}) ELSE replace(@fold_case({1}), '`', '') END
