/** All that one job says, as one version of its definition. */
import { Problem } from '@/lib/model/errors';
import type { Flow } from '@/lib/model/facts';
import { addTo } from '@/lib/model/multimap';
import { nodeKey, outsideProcessName } from '@/lib/model/names';
import { datasetFlow } from '@/lib/sources/mappings';
import { definitionWrite, type Context, type Reading } from '@/lib/sources/source';
import { distinctFlows, flowsOf } from '@/lib/sources/sql/flows';
import { Canvas } from './canvas';
import { designOf } from './design';
import { MAX_RUNS, type Library } from './library';
import { Parameters } from './parameters';
import type { Asset } from './records';
import { derivationOfRows, Origins } from './rows';

/** In the budget's characters: enough for a job of some hundred stages. */
const SHARE_OF_A_RUN = 10_000;

export type JobReading = Pick<Reading, 'facts' | 'unread'>;

async function flowsOfJob(
  asset: Asset,
  process: string,
  library: Library,
  context: Context,
  gaps: Set<string>,
): Promise<Flow[]> {
  const { project, name } = asset;
  const design = designOf(asset.records());
  const runs = library.runsOf(project, name);
  if (runs.length > MAX_RUNS)
    gaps.add(`Sequences run it with over ${MAX_RUNS} sets of values, and the rest are left out.`);
  const job = { project, library, context, origins: new Origins() };
  const byTarget = new Map<string, Flow[]>();
  const unwritten = new Map<string, Flow['kind']>();
  const fed = new Set<string>();
  for (const given of runs.slice(0, MAX_RUNS)) {
    job.origins.budget.grant(SHARE_OF_A_RUN);
    const canvas = new Canvas(job, design, new Parameters(design, library.surroundingsOf(project), given));
    for await (const { dataset, rows } of canvas.written()) {
      const derivation = derivationOfRows(rows);
      for (const gap of derivation.gaps) gaps.add(gap);
      if (dataset) for (const flow of flowsOf(dataset, derivation)) addTo(byTarget, nodeKey(dataset), flow);
      for (const source of derivation.reads) {
        if (dataset) fed.add(source);
        else if (unwritten.get(source) !== 'unpaired')
          unwritten.set(source, rows.gaps.length > 0 ? 'unpaired' : 'read');
      }
    }
  }
  const reads = [...unwritten].flatMap(([source, kind]): Flow[] =>
    kind === 'read' && fed.has(source) ? [] : [datasetFlow(kind, source, process)],
  );
  return [...[...byTarget.values()].flatMap(distinctFlows), ...reads];
}

export async function readJob(asset: Asset, library: Library, context: Context): Promise<JobReading> {
  const { at } = context;
  const process = outsideProcessName('datastage', asset.project || 'default', asset.name);
  const gaps = new Set<string>();
  const facts: Reading['facts'] = {};
  try {
    facts.writes = [definitionWrite(process, await flowsOfJob(asset, process, library, context, gaps), at)];
    facts.attributes = [{ node: process, name: 'label', value: asset.name, at }];
  } catch (error) {
    if (!(error instanceof Problem && error.code === 'too_large')) throw error;
    gaps.clear();
    gaps.add('It expands to too many stages, columns or containers to trace, so it is left out.');
  }
  return { facts, unread: Array.from(gaps, (gap) => `Job ${asset.name}: ${gap}`) };
}
