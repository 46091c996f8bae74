/** Restated edges as OpenLineage run events. Marquez keeps column lineage only from a run, and only for columns in a schema. */
import { hash } from 'node:crypto';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { groupBy } from '@/lib/model/multimap';
import { isPlaceholder, quoteIdentifier, splitProcess } from '@/lib/model/names';
import type { RestatedDataset, RestatedEdge, Restatement } from '@/lib/model/restatement';
import { formatTime } from '@/lib/model/time';
import { transformationOf } from './column-lineage';
import { identifierOf, type Identifier } from './naming';

const PRODUCER = `pkg:npm/headwater@${packageJson.version}`;
const SPECIFICATION = 'https://openlineage.io/spec';
/** More make several events, each well within what `readEvent` takes. */
const MOST = { edges: 5000, sources: 200 };
const MAX_JOB_NAME = 1000;

const facet = (schemaURL: string, fields: object): object => ({
  _producer: PRODUCER,
  _schemaURL: schemaURL,
  ...fields,
});
const standard = (file: string, name = file.split('/')[1]): string =>
  `${SPECIFICATION}/facets/${file}.json#/$defs/${name}`;

const SCHEMA = standard('1-2-0/SchemaDatasetFacet');
const COLUMN_LINEAGE = standard('1-2-0/ColumnLineageDatasetFacet');
const LINEAGE = standard('1-0-0/LineageFacet', 'LineageJobFacet');
const ANY_JOB_FACET = `${SPECIFICATION}/2-0-2/OpenLineage.json#/$defs/JobFacet`;

/** Quoted where it would be read as every column, as quoted already, or as no key at all. */
const fieldOf = (column: string): string =>
  /^(?:\*$|__proto__$|`)/.test(column) ? quoteIdentifier(column) : column;

function identify({ name, host = 'databricks' }: RestatedDataset): Identifier {
  if (isPlaceholder(name)) return { namespace: 'headwater://hidden', name };
  return identifierOf(name, `unitycatalog://${host.replace(/^https?:\/\/|\/+$/g, '')}`);
}

const processOf = (name: string): string => (isPlaceholder(name) ? `openlineage://headwater/${name}` : name);

function datasetOf(dataset: RestatedDataset, used: (string | null)[], facets: object = {}): object {
  const columns = new Set([...dataset.columns, ...used.filter((column) => column !== null)]);
  const schema = facet(SCHEMA, { fields: Array.from(columns, (column) => ({ name: fieldOf(column) })) });
  return { ...identify(dataset), facets: { ...(columns.size > 0 && { schema }), ...facets } };
}

function columnLineageOf(edges: RestatedEdge[], identifiers: Map<RestatedDataset, Identifier>): object {
  const inputFields = (own: RestatedEdge[]): object[] =>
    Array.from(
      groupBy(own, ({ source, sourceColumn }) => `${source.name}\0${sourceColumn}`).values(),
      (uses) => ({
        ...identifiers.get(uses[0].source),
        field: fieldOf(uses[0].sourceColumn ?? ''),
        transformations: uses.map(({ kind, transform }) => transformationOf(kind === 'direct', transform)),
      }),
    );
  const direct = groupBy(
    edges.filter(({ kind }) => kind === 'direct'),
    ({ targetColumn }) => fieldOf(targetColumn ?? ''),
  );
  const dataset = inputFields(edges.filter(({ kind }) => kind === 'indirect'));
  const fields = Object.fromEntries(
    Array.from(direct, ([name, own]) => [name, { inputFields: inputFields(own) }]),
  );
  return direct.size + dataset.length > 0
    ? { columnLineage: facet(COLUMN_LINEAGE, { fields, dataset }) }
    : {};
}

/** A job for each target, since a consumer pairs all of a job's inputs with all its outputs. */
function jobOf({ process, target }: Restatement, part: number): Identifier {
  const actor = processOf(typeof target === 'string' ? target : process);
  const { workspace, id } = splitProcess(actor);
  const whose = typeof target !== 'string' ? ` > ${target.name}` : target === process ? '' : ` by ${process}`;
  const name = (id + whose).trim().slice(0, MAX_JOB_NAME) || actor;
  return {
    namespace: `${actor.split(':')[0]}://${workspace}`,
    name: part > 0 ? `${name} (${part + 1})` : name,
  };
}

/** A UUID of version 8, the same for the same job and time. */
function runIdOf(job: Identifier, { at, process }: Restatement): string {
  const digits = hash('sha256', JSON.stringify([job, at, process]));
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-a$4-$5');
}

function* partsOf(edges: RestatedEdge[]): Generator<RestatedEdge[]> {
  let [start, sources] = [0, 0];
  for (const [place, { source }] of edges.entries()) {
    if (source !== edges[place - 1]?.source) sources++;
    if (place - start < MOST.edges && sources <= MOST.sources) continue;
    yield edges.slice(start, place);
    [start, sources] = [place, 1];
  }
  yield edges.slice(start);
}

export function eventsOf(restatement: Restatement): object[] {
  const { at, process, label, defines, target } = restatement;
  const withColumns = new Set(
    restatement.edges.filter(({ sourceColumn }) => sourceColumn !== null).map(({ source }) => source),
  );
  return Array.from(partsOf(restatement.edges), (edges, part) => {
    const job = jobOf(restatement, part);
    const bySource = groupBy(edges, ({ source }) => source);
    const identifiers = new Map(Array.from(bySource.keys(), (source) => [source, identify(source)]));
    const tables = edges.filter(({ kind, source }) => kind === 'table' && withColumns.has(source));
    const isRead = typeof target === 'string';
    const own = facet(ANY_JOB_FACET, {
      process: processOf(process),
      label,
      ...(isRead && target !== process && { reader: processOf(target) }),
      ...(defines && { defines }),
      ...(tables.length > 0 && { tables: tables.map(({ source }) => identifiers.get(source)) }),
    });
    const reads = (isRead ? edges : []).map(({ source, sourceColumn }) => ({
      ...identifiers.get(source),
      type: 'DATASET',
      ...(sourceColumn !== null && { field: fieldOf(sourceColumn) }),
    }));
    const lineage = isRead ? facet(LINEAGE, { entries: [{ type: 'JOB', inputs: reads }] }) : undefined;
    return {
      eventType: 'COMPLETE',
      eventTime: formatTime(at),
      producer: PRODUCER,
      schemaURL: `${SPECIFICATION}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
      run: { runId: runIdOf(job, restatement) },
      job: { ...job, facets: { lineage, headwater_restatement: own } },
      inputs: Array.from(bySource, ([source, from]) =>
        datasetOf(
          source,
          from.map(({ sourceColumn }) => sourceColumn),
        ),
      ),
      outputs: isRead
        ? []
        : [
            datasetOf(
              target,
              edges.map(({ targetColumn }) => targetColumn),
              columnLineageOf(edges, identifiers),
            ),
          ],
    };
  });
}
