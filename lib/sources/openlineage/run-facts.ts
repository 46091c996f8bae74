/**
 * A run's events come in any order and in several batches, and each batch tells the run as far as it is known.
 * A write is superseded by a fuller telling. Nothing else can be taken back, so no other fact here may depend
 * on an event being absent.
 */
import { LRUCache } from 'lru-cache';
import { noFacts, type Alias, type Facts, type Flow } from '@/lib/model/facts';
import type { RunState } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { impliedKind, nodeKey } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { distinctFlows } from '@/lib/sources/sql/flows';
import { datasetFlow } from '@/lib/sources/mappings';
import { columnFlows, Schemas } from './column-flows';
import { digestOf, textOf } from './digest';
import { addEventFacts, type ToldEvent } from './event-facts';
import type { EventBody, EventOutput, LineageEvent } from './kept-event';

const BYTES_KEPT = 48 * 2 ** 20;
/** Beside its names. */
const BYTES_A_FLOW = 100;

interface Target {
  name: string;
  mentions: EventOutput[];
  /** One, unless the producer renamed the job in mid-run. */
  processes: Set<string>;
  /** The inputs of events that name it with no other output, or with one input. */
  pairedInputs: Set<string>;
}

interface MergedRun {
  inputs: string[];
  targets: Target[];
  schemas: Schemas;
}

/** What a run wrote, but for its times and state. */
interface Written {
  scope: string;
  process: string;
  flows: Flow[];
  replaced: boolean;
  /** It took effect as the run began. */
  atStart: boolean;
}

/** A dataset event that only describes its dataset writes nothing. */
function isWritten(output: EventOutput, { job }: EventBody): boolean {
  return (
    output.change !== 'drop' &&
    (job !== null || output.change !== null || output.lineage.length > 0 || output.sources !== undefined)
  );
}

function merge(distinct: LineageEvent[]): MergedRun {
  const inputs = new Map<string, string>();
  const targets = new Map<string, Target>();
  const schemas = new Schemas();
  // Sorted, so that the same one of two spellings wins for any order of events.
  const textFor = ({ type, process, body }: LineageEvent): string =>
    JSON.stringify([type, process]) + textOf(body);
  for (const { process, body } of distinct.toSorted((a, b) => (textFor(a) < textFor(b) ? -1 : 1))) {
    for (const dataset of [...body.inputs, ...body.outputs]) schemas.add(dataset);
    for (const { name } of body.inputs) inputs.set(nodeKey(name), name);
    for (const output of body.outputs.filter((output) => isWritten(output, body))) {
      const target = targets.get(nodeKey(output.name)) ?? {
        name: output.name,
        mentions: [],
        processes: new Set(),
        pairedInputs: new Set(),
      };
      targets.set(nodeKey(output.name), target);
      target.mentions.push(output);
      target.processes.add(process);
      if (body.outputs.length === 1 || body.inputs.length === 1) {
        for (const { name } of body.inputs) target.pairedInputs.add(name);
      }
    }
  }
  return { inputs: [...inputs.values()], targets: [...targets.values()], schemas };
}

function flowsInto({ name, mentions, pairedInputs }: Target, process: string, run: MergedRun): Flow[] {
  const paired = run.targets.length === 1 || run.inputs.length === 1;
  const formerNames = mentions.flatMap(({ renamedFrom }) => renamedFrom ?? []);
  const isStated = mentions.some(({ sources }) => sources);
  const feeding = isStated
    ? mentions.flatMap(({ sources = [] }) => sources)
    : paired
      ? run.inputs
      : pairedInputs;
  const sources = new Set([...formerNames, ...feeding]);
  const flows = [
    ...columnFlows(name, mentions, run.schemas),
    ...[...sources].map((source) => datasetFlow('table', source, name)),
  ];
  if (flows.length > 0) return flows;
  return [
    datasetFlow('write', null, name),
    ...(isStated ? [] : run.inputs).map((input) => datasetFlow('unpaired', input, process)),
  ];
}

function stateOf(types: Set<LineageEvent['type']>): RunState {
  if (types.has('FAIL')) return 'failed';
  if (types.has('ABORT')) return 'cancelled';
  return types.has('COMPLETE') || types.has('STATIC') ? 'succeeded' : 'running';
}

function addDropsAndRenames(facts: Facts, { outputs }: EventBody, at: Instant): void {
  for (const { name, symlinks, change, renamedFrom } of outputs) {
    if (change === 'drop') facts.drops.push(...[name, ...symlinks].map((dataset) => ({ dataset, at })));
    if (renamedFrom !== null && nodeKey(renamedFrom) !== nodeKey(name)) {
      facts.aliases.push({
        evidence: 'rename',
        name: renamedFrom,
        sameAs: name,
        column: null,
        sameAsColumn: null,
        at,
      });
    }
  }
}

/** Reads never end, so they are written to the process, which nothing replaces. */
function readBy({ process, body: { reads = [], restates } }: LineageEvent): Written[] {
  const reader = restates?.reader ?? process;
  const flows = reads.map(({ source, column }) => ({
    ...datasetFlow('read', source, reader),
    sourceColumn: column,
  }));
  return flows.length > 0 ? [{ scope: process, process, flows, replaced: false, atStart: true }] : [];
}

/** Edges that a definition stated go with its next version; others with their target's next replacement. */
function restatedBy(event: LineageEvent, { defines, tables }: NonNullable<EventBody['restates']>): Written[] {
  return writtenBy([event]).map((write) => {
    const beside = tables.flatMap((table) => [
      datasetFlow('table', table, write.scope),
      ...(impliedKind(write.process) === 'declaration'
        ? []
        : [datasetFlow('unexplained', table, write.scope)]),
    ]);
    return { ...write, scope: defines ? write.process : write.scope, flows: [...write.flows, ...beside] };
  });
}

/** One for each scope and process, as a write is stored. */
function allWrittenBy(distinct: LineageEvent[]): Written[] {
  const { restates } = distinct[0].body;
  const reads = groupBy(distinct.flatMap(readBy), ({ process }) => process);
  return [
    ...(restates ? restatedBy(distinct[0], restates) : writtenBy(distinct)),
    ...Array.from(reads.values(), (own) => ({
      ...own[0],
      flows: distinctFlows(own.flatMap(({ flows }) => flows)),
    })),
  ];
}

function writtenBy(distinct: LineageEvent[]): Written[] {
  const run = merge(distinct);
  const outputs = distinct.flatMap(({ body }) => body.outputs);
  const dropped = new Set(outputs.filter(({ change }) => change === 'drop').map(({ name }) => nodeKey(name)));
  return run.targets.flatMap((target) => {
    const replaced = target.mentions.some(({ change }) => change === 'replace');
    // An event that named the output without saying DROP was told as a write. This empty one takes its place.
    const withdrawn = !replaced && dropped.has(nodeKey(target.name));
    return Array.from(target.processes, (process) => {
      const flows = withdrawn ? [datasetFlow('write', null, target.name)] : flowsInto(target, process, run);
      // A run that only creates the table does so as it starts, and other runs may fill it before this one ends.
      const onlyCreates = replaced && flows.every(({ kind }) => kind === 'write');
      return { scope: target.name, process, flows, replaced, atStart: withdrawn || onlyCreates };
    });
  });
}

function bytesOf({ source, sourceColumn, target, targetColumn }: Flow): number {
  return [source, sourceColumn, target, targetColumn].reduce(
    (sum, name) => sum + (name?.length ?? 0),
    BYTES_A_FLOW,
  );
}

/** By the events of a run but for their times. A job's next run says the same, in whichever batch it comes. */
const lately = new LRUCache<string, Written[], LineageEvent[]>({
  memoMethod: (_key, _stale, { context }) => allWrittenBy(context),
  maxSize: BYTES_KEPT,
  sizeCalculation: (written, key) =>
    written
      .flatMap(({ flows }) => flows)
      .reduce((sum, flow) => sum + bytesOf(flow), BYTES_A_FLOW + key.length),
});

/** Adds what the events of one run say only when taken together: its writes, state, drops and renames. */
function addRunFacts(facts: Facts, events: LineageEvent[], alike: Map<string, Written[]>): void {
  const types = new Set(events.map(({ type }) => type));
  const state = stateOf(types);
  const key = events[0].runId;
  const isRestated = events[0].body.restates !== undefined;
  const runId = types.has('STATIC') ? null : key;
  const firstSeen = events.reduce((first, { time }) => Math.min(first, time), Infinity);
  const lastSeen = events.reduce((last, { time }) => Math.max(last, time), -Infinity);

  for (const [process, label] of new Map(events.map(({ process, body }) => [process, body.job]))) {
    // A job's label is part of its name, so it has always held.
    const at = isRestated ? firstSeen : 0;
    if (label !== null) facts.attributes.push({ node: process, name: 'label', value: label, at });
    if (runId !== null) facts.runs.push({ process, runId, startedAt: firstSeen, lastSeen, state });
  }
  if (types.has('COMPLETE') || types.has('STATIC')) {
    for (const { body, time } of events) addDropsAndRenames(facts, body, time);
  }

  const distinct = new Map(
    events.map((event) => [`${event.type} ${digestOf(event.body)} ${event.process}`, event]),
  );
  const shape = [...distinct.keys()].sort().join('\n');
  const written = alike.get(shape) ?? lately.memo(shape, { context: [...distinct.values()] });
  alike.set(shape, written);
  for (const { scope, process, flows, replaced, atStart } of written) {
    facts.writes.push({
      origin: isRestated ? 'declared' : 'openlineage',
      scope,
      process,
      key,
      revision: distinct.size,
      runId,
      firstSeen,
      lastSeen: atStart ? firstSeen : lastSeen,
      replaces: replaced && state === 'succeeded',
      flows,
    });
  }
}

/** Gathers the facts of many runs. Those that say the same share their flows, which are then staged once. */
export class RunFacts {
  private readonly facts = noFacts();
  private readonly alike = new Map<string, Written[]>();

  /** `earlier` holds the run's other events, whose own facts are known already. */
  add(events: ToldEvent[], earlier: LineageEvent[] = []): void {
    for (const event of events) addEventFacts(this.facts, event);
    addRunFacts(this.facts, [...earlier, ...events], this.alike);
  }

  /** Every run restates its label and symlinks, and only their first sighting is stored. */
  all(): Facts {
    const { aliases, attributes } = this.facts;
    const firstAliases = new Map<string, Alias>();
    for (const alias of aliases) {
      const key = `${alias.evidence === 'rename' ? alias.at : alias.evidence}\n${alias.name}\n${alias.sameAs}`;
      if (alias.at < (firstAliases.get(key)?.at ?? Infinity)) firstAliases.set(key, alias);
    }
    const labels = new Map(attributes.map((label) => [`${label.at} ${label.node}\n${label.value}`, label]));
    return { ...this.facts, aliases: [...firstAliases.values()], attributes: [...labels.values()] };
  }
}
