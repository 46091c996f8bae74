/** What one invocation did: its models' runs, and its tests' results. */
import { noFacts, type Assertion, type Facts, type Flow } from '@/lib/model/facts';
import { isView, type RunState } from '@/lib/model/kinds';
import { datasetFlow } from '@/lib/sources/mappings';
import type { Reading } from '@/lib/sources/source';
import type { Result, RunResults } from './companions';
import type { ProjectGraph } from './graph';
import type { Manifest, Test } from './manifest';
import { kindOf } from './names';
import { isBuilt, type Node } from './project';

const STATES = new Map<string, RunState>([
  ['success', 'succeeded'],
  ['error', 'failed'],
  // Some of its batches failed.
  ['partial success', 'failed'],
  ['skipped', 'skipped'],
  ['no-op', 'skipped'],
  ['reused', 'skipped'],
]);

/** A test that could not run vouches for nothing, and dbt fails the build by it. */
const OUTCOMES = new Map<string, Assertion['outcome']>([
  ['pass', 'passed'],
  ['success', 'passed'],
  ['warn', 'warned'],
  ['fail', 'failed'],
  ['error', 'failed'],
]);

type Timed = Required<Omit<Result, 'sql'>> & { runId: string };

function addRun(facts: Facts, graph: ProjectGraph, node: Node, state: RunState, result: Timed): void {
  const { runId, startedAt, endedAt: lastSeen } = result;
  const [process, target] = [graph.names.process(node.id), graph.datasetOf(node)];
  facts.runs.push({ process, runId, startedAt, lastSeen, state });
  if (state === 'skipped' || isView(kindOf(node))) return;
  // It ends and adds no edge, but tells whether the tests have seen the latest rows.
  const flows: Flow[] = [datasetFlow('write', null, target)];
  const when = { key: runId, revision: 0, runId, firstSeen: startedAt, lastSeen };
  facts.writes.push({ origin: 'dbt', scope: target, process, ...when, replaces: false, flows });
}

function assertionsOf(graph: ProjectGraph, test: Test, { status, runId, endedAt: at }: Timed): Assertion[] {
  const outcome = status === 'error' && test.onlyWarns ? 'warned' : OUTCOMES.get(status);
  if (!outcome) return [];
  return test.subjects.flatMap((id) =>
    graph.holdersOf(id).map((node) => ({
      dataset: graph.datasetOf(node),
      process: graph.names.process(isBuilt(node) ? node.id : undefined),
      runId,
      name: test.name,
      column: node.id === id ? test.column : null,
      outcome,
      at,
    })),
  );
}

export function resultsIn(run: RunResults, { tests }: Manifest, graph: ProjectGraph): Omit<Reading, 'input'> {
  const facts = noFacts();
  const unread: string[] = [];
  const runId = run.invocation ?? String(run.generatedAt);
  for (const [id, { status, endedAt = run.generatedAt, startedAt = endedAt }] of run.entries) {
    // Hooks and unit tests say nothing of a table's rows.
    if (!/^(?:model|seed|snapshot|test)\./.test(id)) continue;
    const [node, test, state] = [graph.node(id), tests.get(id), STATES.get(status)];
    const result = { status, startedAt, endedAt, runId };
    if (!node && !test) unread.push(`${id} is not in the manifest, so its result is left out.`);
    else if (!state && !(test && OUTCOMES.has(status)))
      unread.push(`${id} has a status that is not known here, so its result is left out.`);
    else if (test) for (const each of assertionsOf(graph, test, result)) facts.assertions.push(each);
    else if (node && state && isBuilt(node)) addRun(facts, graph, node, state, result);
  }
  return { records: run.entries.size, facts, unread };
}
