/** A DataStage project's export, with the sizes of real ones: most of it is the designer's detail and compiled code. */
import { open } from 'node:fs/promises';
import { dsxParameterSet, list } from '@/lib/sources/datastage/fixtures';
import {
  connector,
  dsxHeader,
  dsxJob,
  type JobSketch,
  type StageSketch,
} from '@/lib/sources/datastage/write-dsx';
import { Random } from '../random';

const zeros = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, '0']));

const COLUMN_FIELDS = {
  SqlType: '12',
  Precision: '255',
  TableDef: 'Oracle\\SALES\\ORDERS',
  ...zeros('Scale Nullable KeyPosition DisplaySize Group SortKey SortType AllowCRLF LevelNo Occurs PadNulls'),
  ...zeros(
    'SignOption SortingOrder ArrayHandling SyncIndicator ExtendedPrecision TaggedSubrec OccursVarying',
  ),
};
const CONNECTION = { Server: '#Db.Server#', Username: '#Db.User#', Password: '#Db.Password#' };
const SESSION = zeros('ArraySize PrefetchRowCount IsolationLevel RecordCount EndOfWave Reconnect LimitRows');
const FUNCTIONS = ['Trim', 'UpCase', 'NullToEmpty', 'StringToDate'];
const LOOKUP_TABLES = 200;
/** Half of the jobs are exported with their executables, which take this many times their design. */
const COMPILED_TIMES = 2;

export interface Export {
  jobs: number;
  bytes: number;
  compiledBytes: number;
  /** `source.column>target.column`, of each value that flows. */
  direct: Set<string>;
}

/** Every third reads through a query. Every fourth also sums its rows into a second table. */
function jobOf(number: number, random: Random, direct: Set<string>): JobSketch {
  const names = Array.from({ length: 5 + Math.floor(random.below(6) ** 2) }, (_, place) => `COL_${place}`);
  const [source, lookup] = [`SRC.T${number}`, `REF.D${Math.floor(random.below(LOOKUP_TABLES))}`];
  const [target, summary] = [`main.raw.t${number}`, `main.agg.t${number}`];
  const oracle = (usage: Record<string, string>): StageSketch =>
    connector('OracleConnectorPX', CONNECTION, { ...usage, ...SESSION });
  const lake = (TableName: string): StageSketch =>
    connector('JDBCConnectorPX', { URL: '#Db.Lake#' }, { TableName, ...SESSION });
  const flows = (from: string, to: string): unknown => direct.add(`oracle://ORCL/${from}>${to}`);
  for (const name of names) flows(`${source}.${name}`, `${target}.${name}`);
  flows(`${lookup}.LABEL`, `${target}.LABEL`);

  const query = `SELECT ${names.join(', ')}\nFROM ${source}\nWHERE CHANGED > TO_DATE('#Since#', 'YYYY-MM-DD')`;
  const derived = names
    .slice(1)
    .map(
      (name) =>
        `${name} = ${random.below(3) < 1 ? `${random.among(FUNCTIONS)}(found.${name})` : `found.${name}`}`,
    );
  const job: JobSketch = {
    name: `Load_${number}`,
    parameters: { Db: { ParamType: '13' }, Since: '2026-01-01' },
    columnFields: COLUMN_FIELDS,
    rootFields: {
      OrchestrateCode: names.map((name) => `  ${name}:nullable ustring[max=255];\n`.repeat(6)).join(''),
    },
    stages: {
      Source: oracle(number % 3 === 0 ? { SelectStatement: query } : { TableName: source }),
      Labels: oracle({ TableName: lookup }),
      Find: { type: 'PxLookup' },
      Clean: {
        type: 'CTransformerStage',
        variables: { svId: 'If IsNull(found.COL_1) Then 0 Else found.COL_0' },
      },
      Target: lake(target),
    },
    links: {
      rows: { from: 'Source', to: 'Find', columns: names },
      labels: {
        from: 'Labels',
        to: 'Find',
        role: 'reference',
        columns: [{ Name: 'ID', KeyExpression: 'rows.COL_1' }, 'LABEL'],
      },
      found: {
        from: 'Find',
        to: 'Clean',
        columns: [...names.map((name) => `${name} = rows.${name}`), 'LABEL = labels.LABEL'],
      },
      clean: {
        from: 'Clean',
        to: 'Target',
        columns: ['COL_0 = svId', ...derived, 'LABEL = found.LABEL'],
        output: { Constraint: 'found.COL_2 <> ""' },
      },
    },
  };
  if (number % 4 === 0) {
    Object.assign(job.stages, {
      Sum: { type: 'PxAggregator', properties: { key: list('key', 'K') } },
      Summary: lake(summary),
    });
    job.links.parts = { from: 'Clean', to: 'Sum', columns: ['K = found.COL_3', 'V = found.COL_4'] };
    job.links.sums = { from: 'Sum', to: 'Summary', columns: ['K = parts.K', 'TOTAL = Sum(parts.V)'] };
    flows(`${source}.COL_3`, `${summary}.K`);
    flows(`${source}.COL_4`, `${summary}.TOTAL`);
  }
  return job;
}

function executable(name: string, bytes: number): string {
  const line = `      B1 "${'4D5A9000'.repeat(10)}"\r\n`;
  const binary = `   BEGIN DSBPBINARY\r\n${line.repeat(bytes / line.length)}   END DSBPBINARY\r\n`;
  return `BEGIN DSEXECJOB\r\n   Identifier "${name}"\r\n${binary}END DSEXECJOB\r\n`;
}

export async function writeExport(path: string, seed: number, bytes: number): Promise<Export> {
  const random = new Random(seed);
  const written: Export = { jobs: 0, bytes: 0, compiledBytes: 0, direct: new Set() };
  const file = await open(path, 'w');
  const write = async (text: string): Promise<void> => {
    await file.appendFile(text);
    written.bytes += text.length;
  };
  try {
    await write(dsxHeader('DWH', 'CP1252'));
    while (written.bytes < bytes) {
      const job = jobOf(written.jobs++, random, written.direct);
      const design = dsxJob(job);
      const compiled = random.below(2) < 1 ? executable(job.name, COMPILED_TIMES * design.length) : '';
      written.compiledBytes += compiled.length;
      await write(design + compiled);
    }
    // Last, as DataStage writes it.
    const Lake = 'jdbc:databricks://x.cloud.databricks.com:443';
    await write(dsxParameterSet('Db', { Server: 'ORCL', User: 'ETL', Password: '{iisenc}AAAA', Lake }));
  } finally {
    await file.close();
  }
  return written;
}
