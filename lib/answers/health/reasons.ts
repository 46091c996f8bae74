/** Each known way for lineage to go missing, with its fix. The limits are those that Databricks documents. */
import type { Reason } from '@/lib/answers/shapes/health';

const DECLARE = 'declare the edges in a file for `headwater import`';
const LISTENER = 'attach the OpenLineage Spark listener to the cluster';

const WORDING: Record<Reason['kind'], [cause: string, fix: string]> = {
  hive_metastore: [
    'It is in `hive_metastore`, for which Unity Catalog records no lineage.',
    `Upgrade the table to Unity Catalog, or ${LISTENER}.`,
  ],
  left_out: [
    'The settings leave it out of the sync.',
    'Change `HEADWATER_INCLUDE_CATALOGS` or `HEADWATER_EXCLUDE_CATALOGS`, then replay the past with `headwater sync --from`. `information_schema` and the schema of Headwater’s own store are always left out.',
  ],
  unknown: [
    'It is misspelt, was never listed or used, or is not visible to you.',
    'Check the name. An admin can tell whether its catalog is synced, and can grant `BROWSE` on it to you or to Headwater.',
  ],
  gone: [
    'It was dropped or renamed.',
    'Ask about a time when it existed. If it was renamed, declare the old name as an alias of the new.',
  ],
  source_failing: [
    'A source of lineage cannot be read.',
    'Run `headwater doctor`, which names the grant or setting. The sync catches up by itself afterwards.',
  ],
  source_lagging: [
    'It is new, and its lineage has probably not arrived yet.',
    `Check that the sync runs, and wait: the lineage system tables lag by 15 minutes or more. For lineage within minutes, ${LISTENER}.`,
  ],
  renamed: [
    'It may have been renamed, and Unity Catalog keeps lineage under the old name.',
    'If so, declare the old name as an alias of this one. Headwater never joins tables for being alike.',
  ],
  never_written: [
    'Nothing has written it in the period on record.',
    `Run its job again, or read further back with \`headwater sync --from\`. If a tool outside Databricks writes it, ${DECLARE}.`,
  ],
  no_definition: [
    'The definition of the view is not available.',
    'Databricks shows a definition only to the view’s owner. Create the view again, or import its SQL file.',
  ],
  not_rewritten: [
    'It was created again, or replaced, without a known source.',
    `Run the job that fills it. If that is done from outside Databricks, ${DECLARE}.`,
  ],
  dated_ahead: [
    'Its last write is dated in the future, and shows only from then.',
    'Correct the clock or the time zone of what reported it, and run that again.',
  ],
  unpaired_run: [
    'An OpenLineage run wrote it without saying which input fed which output.',
    'Make the producer send column lineage, or one event for each output.',
  ],
  no_source: [
    'It is written from no source that is recorded: an API, a database, literal values, or data that passed through pandas or an RDD.',
    `If the data is from other tables, keep it in DataFrames or SQL from read to write. Otherwise ${DECLARE}.`,
  ],
  loaded_from_outside: [
    'It is loaded from outside the catalog, where the columns are not known.',
    `Nothing is wrong if the data enters here. To trace further, ${DECLARE}. Register files that hold a table as an external table, and read it by name.`,
  ],
  by_path: [
    'A table is addressed by its path, for which Unity Catalog records no column lineage.',
    'Read and write by `catalog.schema.table` instead.',
  ],
  code: [
    'It is written by code that hides the columns, such as a UDF, an RDD or a checkpoint.',
    `Use built-in DataFrame or SQL functions, ${LISTENER}, or ${DECLARE}. A pipeline needs Databricks Runtime 13.3 or later.`,
  ],
  no_column_facet: [
    'Its OpenLineage events carry no column lineage.',
    `Turn on the \`columnLineage\` facet in the producer, or ${DECLARE}.`,
  ],
  declared_by_table: [
    'Its edges are declared between whole tables.',
    'Add `source_column` and `target_column` to the declaration.',
  ],
  no_sql: [
    'The text of the statement that writes it is not available.',
    'Add Headwater’s identity to the account group `databricks_pii_access`, without which the text is redacted, then replay with `headwater sync --from`.',
  ],
  sql_unread: [
    'Its SQL could not be read whole.',
    `Write out names in full and avoid dynamic SQL, or ${DECLARE}. Each new release reads it again.`,
  ],
  no_schema: [
    'A schema is missing or out of date.',
    'Grant Headwater `BROWSE` on the catalog, or import its `information_schema.columns`. The SQL is then read again.',
  ],
  no_source_column: [
    'Those columns are made from no other column, or have not been written since they were added.',
    `A constant, \`current_timestamp()\` or \`count(*)\` needs no fix. For the result of a UDF, ${DECLARE}.`,
  ],
  never_read: [
    'Nothing is recorded downstream of it.',
    `If something does use it, that is probably outside Databricks or by an RDD: ${DECLARE}.`,
  ],
};

export function reasonOf(kind: Reason['kind'], evidence: string): Reason {
  const [cause, fix] = WORDING[kind];
  return { kind, cause, evidence, fix };
}
