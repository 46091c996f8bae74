/** The sample's export, against the specification's own schemas; and the specification's own client, against the server. */
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Edge } from '@/lib/answers/shapes/edges';
import { isDatasetName } from '@/lib/model/names';
import { datasetName, type Identifier } from '@/lib/sources/openlineage/naming';
import { packageRoot } from '@/lib/store/package-root';
import { startOidc } from '@/test/support/oidc';
import { headwater, startHeadwater } from '@/test/support/product';
import { pythonWith } from '@/test/support/python';
import { copySample } from '@/test/support/sample';

const SPECIFICATION = path.resolve(packageRoot, '../shared/samples/openlineage-spec');
const folder = mkdtempSync(path.join(process.env.HEADWATER_TEST_RUN_FOLDER!, 'openlineage-'));

async function output(data: string, ...args: string[]) {
  const { status, out, err } = await headwater([...args, '--data', path.join(folder, data)]);
  expect(status, err).toBe(0);
  return out;
}
const edgesIn = async (data: string): Promise<Edge[]> =>
  JSON.parse(await output(data, 'edges', '--format=json'));

type Field = Identifier & { field?: string };
type Dataset = Identifier & {
  facets: {
    schema?: { fields: { name: string }[] };
    columnLineage?: { fields: Record<string, { inputFields: Field[] }>; dataset: Field[] };
  };
};
interface Event {
  run: { runId: string };
  job: Identifier & { facets: { lineage?: { entries: { inputs: Field[] }[] } } };
  inputs: Dataset[];
  outputs: Dataset[];
}

describe('the export of the sample', () => {
  let events: Event[];
  let edges: Edge[];
  beforeAll(async () => {
    await copySample(path.join(folder, 'sample'));
    const text = await output('sample', 'export');
    writeFileSync(path.join(folder, 'export.json'), text);
    [events, edges] = [JSON.parse(text), await edgesIn('sample')];
  });

  it('is valid, and so is each facet by the schema that it names', () => {
    const ajv = new Ajv2020({ strict: false });
    addFormats(ajv);
    for (const file of readdirSync(SPECIFICATION, { recursive: true, encoding: 'utf8' }))
      if (file.endsWith('.json'))
        ajv.addSchema(JSON.parse(readFileSync(path.join(SPECIFICATION, file), 'utf8')));
    const used = new Set<string>();
    JSON.stringify(events, (_, value) => {
      const schema: string | undefined = value?.schemaURL ?? value?._schemaURL;
      if (schema) expect(ajv.validate(schema, value), ajv.errorsText()).toBe(true);
      if (schema) used.add(path.basename(schema));
      return value;
    });
    expect([...used].sort().join(' ')).toBe(
      'ColumnLineageDatasetFacet JobFacet LineageJobFacet RunEvent SchemaDatasetFacet',
    );
    for (const event of events)
      expect(
        ajv.validate('https://openlineage.io/spec/2-0-2/OpenLineage.json', event),
        ajv.errorsText(),
      ).toBe(true);
    expect(new Set(events.map(({ run }) => run.runId)).size).toBe(events.length);
  });

  it('gives its lineage to a consumer that knows only the standard, and only columns in a schema', () => {
    const found = new Set<string>();
    for (const { job, inputs, outputs } of events) {
      const inSchema = (datasets: Dataset[], { namespace, name, field }: Field) =>
        datasets.some(
          (each) =>
            each.namespace === namespace &&
            each.name === name &&
            each.facets.schema?.fields.some((known) => known.name === field),
        );
      const end = (each: Field) => `${datasetName(each)} ${each.field ?? null}`;
      for (const read of job.facets.lineage?.entries[0].inputs ?? []) found.add(`${end(read)} is read`);
      for (const target of outputs) {
        const { fields = {}, dataset = [] } = target.facets.columnLineage ?? {};
        for (const source of [...inputs, ...dataset]) found.add(`${end(source)} > ${end(target)}`);
        for (const [field, { inputFields }] of Object.entries(fields))
          for (const source of inputFields.filter(
            (each) => inSchema(inputs, each) && inSchema(outputs, { ...target, field }),
          ))
            found.add(`${end(source)} > ${end({ ...target, field })}`);
      }
    }
    const expected = edges.flatMap(
      ({ source_dataset: source, source_column, target_dataset: target, target_column }) =>
        isDatasetName(target)
          ? [`${source} ${source_column} > ${target} ${target_column}`, `${source} null > ${target} null`]
          : `${source} ${source_column} is read`,
    );
    expect(found).toEqual(new Set(expected));
  });

  it.each(['empty', 'sample'])('gives the %s store the same edges', async (data) => {
    await output(data, 'import', path.join(folder, 'export.json'));
    expect(await edgesIn(data)).toEqual(edges);
  });

  it('can be kept to the steps above one table', async () => {
    const { target_dataset: table } = edges.findLast(({ kind }) => kind === 'direct')!;
    const near: Event[] = JSON.parse(await output('sample', 'export', table, '--direction=up', '--depth=1'));
    const sources = edges.filter((edge) => edge.target_dataset === table).map((edge) => edge.source_dataset);
    expect(new Set(near.flatMap(({ outputs }) => outputs.map(datasetName)))).toEqual(new Set([table]));
    expect(new Set(near.flatMap(({ inputs }) => inputs.map(datasetName)))).toEqual(new Set(sources));
  });
});

it('takes what openlineage-python posts with a token, plain or in gzip', async () => {
  const python = path.join(pythonWith('openlineage', ['openlineage-python==1.56.0']), 'python');
  const token = (await output('served', 'token', 'issue', 'airflow', '--roles', 'producer')).trim();
  const oidc = await startOidc({ users: {}, access: {} });
  const server = await startHeadwater(['serve', '--data', path.join(folder, 'served')], { env: oidc.env });
  onTestFinished(async () => void (await server.stop(), await oidc.stop()));
  const post = (key: string, compression: string) =>
    promisify(execFile)(python, [
      path.join(import.meta.dirname, 'post-events.py'),
      server.url,
      key,
      compression,
    ]);

  await Promise.all([post(token, 'plain'), post(token, 'gzip')]);
  await expect(post('wrong', 'gzip')).rejects.toThrow('401');
  await expect
    .poll(async () => (await edgesIn('served')).map((edge) => Object.values(edge).join(' ')))
    .toEqual(
      ['gzip', 'plain'].map(
        (name) => `postgres://db:5432/shop.public.orders amount main.raw.${name} total direct`,
      ),
    );
});
