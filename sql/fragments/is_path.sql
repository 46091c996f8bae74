-- `isPath` in lib/model/names.ts.
regexp_like(lower({1}), '^(/|(s3[an]?|abfss?|wasbs?|adl|gs|r2|dbfs|hdfs|file):)')
