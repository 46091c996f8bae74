/** What Spark, Databricks, editors and archivers leave beside the data. */
const LITTER =
  /^(?:\.|~\$|_(?:SUCCESS|committed|started|temporary$|spark_metadata$|(?:common_)?metadata$)|__MACOSX$|node_modules$)|(?:\.crc|~)$/;

export const isLitter = (name: string): boolean => LITTER.test(name);
