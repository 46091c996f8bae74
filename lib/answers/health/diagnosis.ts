/** From the clues on a table to the reasons that its upstream lineage is missing, the likeliest first. */
import type { VisibleLineage } from '@/lib/access/gate';
import { sourceGaps, type Asking } from '@/lib/answers/asking';
import { asCode, refsOf } from '@/lib/answers/describe';
import type { Reason } from '@/lib/answers/shapes/health';
import type { Span } from '@/lib/graph/spans';
import { isOutside, isView } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, isCatalogName, placeOf } from '@/lib/model/names';
import { formatTime, HOUR, type Instant } from '@/lib/model/time';
import { counted, inWords, firstFew } from '@/lib/model/wording';
import { DEFINITION, type Clues, type LastWrite } from './clues';
import { reasonOf } from './reasons';

const NAMED = 3;
/** The lineage system tables are seldom later than this. */
const USUAL_LAG = HOUR;
const SCHEMA_PROBLEMS = ['unknown_schema', 'unknown_column', 'ambiguous_column', 'mismatch'];

const when = (time: Instant): string => `${formatTime(time).slice(0, 16).replace('T', ' ')} UTC`;

/** A dataset by its name, and a process by its label. */
function named({ nodes }: VisibleLineage, ids: number[]): string {
  const all = [...new Set(ids)];
  const isDataset = nodes.role(all[0]) === 'dataset';
  const first = refsOf(nodes, all, NAMED).map(({ name, label }) => asCode(isDataset ? name : label));
  return inWords.format(firstFew(first, NAMED, all.length));
}

/** What the name alone tells, so it is the same for a hidden table and for none. */
export function reasonsOfName({ health, viewer }: VisibleLineage, name: string): Reason[] {
  if (!isCatalogName(name)) return [];
  if (foldCase(placeOf(name).system) === 'hive_metastore')
    return [reasonOf('hive_metastore', 'The name of its catalog says so.')];
  // The settings name catalogs.
  return viewer.sight.isWhole && health.isLeftOut(name)
    ? [reasonOf('left_out', 'Its catalog or schema is excluded, or is not among those included.')]
    : [];
}

export function reasonsOfSources(lineage: VisibleLineage): Reason[] {
  const failing = sourceGaps(lineage, 'all').filter(({ kind }) => kind === 'source_failing');
  return failing.length > 0 ? [reasonOf('source_failing', failing[0].message)] : [];
}

function tooNew({ lineage, at }: Asking, { createdAt }: Clues): Reason[] {
  const newest = lineage.head.newest_event;
  if (createdAt === null || newest === null || createdAt < Math.min(newest, at - USUAL_LAG)) return [];
  const evidence = `It was created at ${when(createdAt)}, and the newest lineage is of ${when(newest)}.`;
  return [reasonOf('source_lagging', evidence)];
}

function neverWritten({ lineage: { nodes, timeline } }: Asking, { table }: Clues): Reason {
  if (isView(nodes.kind(table)))
    return reasonOf('no_definition', 'No source of it is recorded, by a definition or by a statement.');
  const { links, spans } = timeline;
  const began = spans.from.reduce(
    (earliest, from, span) => (links.edgeKind(spans.link[span]) ? Math.min(earliest, from) : earliest),
    Infinity,
  );
  const period =
    began === Infinity ? 'The store has no lineage at all.' : `Lineage goes back to ${when(began)}.`;
  return reasonOf('never_written', `No write to it is recorded. ${period}`);
}

/** Where no dataset is known to feed it. */
function ofNoFlows(question: Asking, clues: Clues): Reason[] {
  const { lineage, moment } = question;
  const writes = clues.writes.filter(({ process_id }) => process_id !== DEFINITION);
  const reasons = tooNew(question, clues);
  if (clues.predecessors.length > 0) {
    const evidence = `The same columns were in ${named(lineage, clues.predecessors)}, now gone.`;
    reasons.push(reasonOf('renamed', evidence));
  }
  if (writes.length === 0) return [...reasons, neverWritten(question, clues)];

  const [{ process_id: writer, last_seen }] = writes;
  const written = `${named(lineage, [writer])} last wrote it at ${when(last_seen)}`;
  if (last_seen > question.at) return [...reasons, reasonOf('dated_ahead', `${written}.`)];
  const unpaired = moment.spans.where(
    (link, process) => process === writer && moment.links.kind(link) === 'unpaired',
  );
  if (unpaired.length > 0) {
    const inputs = unpaired.map(({ link_id }) => moment.source(link_id));
    return [...reasons, reasonOf('unpaired_run', `${written}, and read ${named(lineage, inputs)}.`)];
  }
  const former = lineage.timeline.spans
    .where((link) => moment.links.isFlow(link) && moment.target(link) === clues.table)
    .map(({ link_id }) => moment.source(link_id))
    .filter((source) => source !== clues.table);
  if (former.length > 0)
    reasons.push(reasonOf('not_rewritten', `Its edges from ${named(lineage, former)} have ended.`));
  return [...reasons, reasonOf('no_source', `${written}, and named no source.`)];
}

function kindOfBlind({ lineage: { nodes }, moment }: Asking, span: Span, write?: LastWrite): Reason['kind'] {
  const { link_id: link, process_id: process } = span;
  if (nodes.kind(process) === 'declaration') return 'declared_by_table';
  if (write?.origin === 'openlineage') return 'no_column_facet';
  if (isOutside(nodes.kind(moment.source(link)))) return 'loaded_from_outside';
  const ends = [moment.links.source[link], moment.links.target[link]];
  if (ends.some((end) => isOutside(nodes.kind(end)))) return 'by_path';
  // SQL from a file has no write to the table itself, and gives a `table` edge only where it has a gap.
  return !write || write.problem !== null ? 'sql_unread' : 'code';
}

/** Where a dataset is known to feed it, but not by which columns. */
function ofBlindFlows(question: Asking, { blind, writes }: Clues): Reason[] {
  const { lineage, moment } = question;
  const byProcess = new Map(writes.map((write) => [write.process_id, write]));
  const byKind = groupBy(blind, (span) => kindOfBlind(question, span, byProcess.get(span.process_id)));
  return [...byKind]
    .sort(([first, some], [second, others]) => others.length - some.length || first.localeCompare(second))
    .map(([kind, spans]) => {
      const sources = spans.map(({ link_id }) => moment.source(link_id));
      const writers = spans.map(({ process_id }) => process_id);
      const evidence = `The flow from ${named(lineage, sources)}, by ${named(lineage, writers)}, has no columns.`;
      return reasonOf(kind, evidence);
    });
}

function ofUnreadSql({ lineage }: Asking, { writes, flows }: Clues): Reason[] {
  const writers = new Set(flows.map(({ process_id }) => process_id));
  return writes.flatMap(({ process_id, problem }, recency) => {
    const stillCounts = process_id === DEFINITION || writers.has(process_id) || recency === 0;
    if (problem === null || !stillCounts) return [];
    const text =
      process_id === DEFINITION ? 'its definition' : `the last statement of ${named(lineage, [process_id])}`;
    const kind = SCHEMA_PROBLEMS.includes(problem) ? 'no_schema' : 'sql_unread';
    return reasonOf(kind, `Reading ${text} met the problem ${asCode(problem)}.`);
  });
}

/** The text would tell the columns that Unity Catalog could not. */
function ofAbsentSql({ lineage }: Asking, { blind, writes }: Clues): Reason[] {
  const writers = new Set(blind.map(({ process_id }) => process_id));
  const unread = writes.find(
    (write) => writers.has(write.process_id) && write.has_statement && !write.was_read,
  );
  if (!unread) return [];
  return [
    reasonOf(
      'no_sql',
      `The last write of ${named(lineage, [unread.process_id])} names a statement, of which no text is stored.`,
    ),
  ];
}

export function upstreamReasons(question: Asking, clues: Clues): Reason[] {
  const { lineage } = question;
  const { flows, unfed, listed } = clues;
  const found = [
    ...ofUnreadSql(question, clues),
    ...(flows.length === 0 ? ofNoFlows(question, clues) : ofBlindFlows(question, clues)),
    ...ofAbsentSql(question, clues),
  ];
  if (found.length === 0 && unfed.length > 0) {
    const evidence = `Every flow into it has columns, but none ends at ${counted(unfed.length, 'column')}.`;
    found.push(reasonOf('no_source_column', evidence));
  }
  if (listed === 0) found.push(reasonOf('no_schema', 'Its own columns have never been listed.'));
  // A failing source explains what is absent altogether better than what came without columns.
  const failing = reasonsOfSources(lineage);
  const ranked = flows.length === 0 ? [...failing, ...found] : [...found, ...failing];
  return [...reasonsOfName(lineage, lineage.nodes.spelling(clues.table)), ...ranked].filter(
    ({ kind }, place, all) => all.findIndex((other) => other.kind === kind) === place,
  );
}
