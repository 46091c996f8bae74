-- `normalisePath` in lib/model/names.ts, without the back-references that the two engines spell differently.
regexp_extract(
  regexp_replace(regexp_replace(regexp_replace(regexp_replace(regexp_replace(regexp_replace(
    lower(regexp_extract({1}, '^([^/:]*)', 1)) || regexp_replace({1}, '^[^/:]+', ''),
    '^s3[an]:', 's3:'), '^abfs:', 'abfss:'), '^wasb:', 'wasbs:'), '^dbfs:/+Volumes/', '/Volumes/'),
    '^file:/', 'file:///'), '^file:////', 'file://'),
  '(?s)^(.*[^/]|/)', 1)
