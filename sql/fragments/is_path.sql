-- `isPath` in lib/model/names.ts.
regexp_like({1}, '(?i)^(/|(s3[an]?|abfss?|wasbs?|adl|gs|r2|dbfs|hdfs|file):)')
