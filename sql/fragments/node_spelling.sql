-- `nodeSpelling` in lib/model/names.ts.
CASE WHEN @is_path({1}) THEN @normal_path({1}) ELSE replace({1}, '`', '') END
