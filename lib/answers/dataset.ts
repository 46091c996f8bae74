import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Span } from '@/lib/graph/spans';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { columnSpelling, compareNames, foldCase } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { unpack } from '@/lib/store/packed';
import { asking, stampOf, type Asking } from './asking';
import { attributesOf } from './attributes';
import { hiddenGap, refOf, rootOf } from './describe';
import { columnsOf, locate } from './locate';
import type { DatasetDetails, DatasetInput } from './shapes/details';
import { latestWrites, readSightings, type Use } from './sightings';
import { otherNames } from './stitching/other-names';
import { tableLink } from './workspace-links';

const LISTED_USERS = 200;
/** A hub has too many links to look each up in the log, so those that began last stand for the rest. */
const SPANS_LOOKED_UP = 1000;

type Tag = DatasetDetails['tags'][number];

const tagOf = ([, name, value]: string[]): Tag => ({ name, value: value || null });

async function schemaOf(
  lineage: VisibleLineage,
  node: number,
  attributes: Map<string, string>,
): Promise<DatasetDetails['columns']> {
  const described = new Map(
    unpack(attributes.get('reported_columns')).map(([, name, , comment]) => [foldCase(name), comment]),
  );
  const listed = unpack(attributes.get('columns') ?? attributes.get('reported_columns')).map(
    ([, name, type, comment]) => ({
      column: columnSpelling(name),
      type: type || null,
      comment: comment || described.get(foldCase(name)) || null,
    }),
  );
  const known = new Set(listed.map(({ column }) => foldCase(column)));
  const others = (await columnsOf(lineage, node))
    .filter((id) => !known.has(lineage.columns.key(id)))
    .map((id) => lineage.columns.spelling(id))
    .sort(compareNames)
    .map((column) => ({ column, type: null, comment: null }));
  const tags = groupBy(unpack(attributes.get('column_tags')), ([column]) => foldCase(columnSpelling(column)));
  return [...listed, ...others].map((column, index) => ({
    ...column,
    tags: (tags.get(foldCase(column.column)) ?? []).map(tagOf),
    unlisted: attributes.has('columns') && index >= listed.length,
  }));
}

/** Each process's latest sighting, newest first. */
function latest(nodes: VisibleNodes, sightings: Use[]): Use[] {
  const { rank } = nodes.inOrder();
  const oldestFirst = sightings.toSorted((a, b) => a.last_seen - b.last_seen);
  const byProcess = new Map(oldestFirst.map((sighting) => [sighting.process_id, sighting]));
  return [...byProcess.values()]
    .sort((a, b) => b.last_seen - a.last_seen || rank[a.process_id] - rank[b.process_id])
    .slice(0, LISTED_USERS);
}

function lookUp(question: Asking, spans: Span[]): Promise<Use[]> {
  const written = spans.filter((span) => span.scope_id >= 0).sort((a, b) => b.valid_from - a.valid_from);
  return latestWrites(question, written.slice(0, SPANS_LOOKED_UP));
}

/** A dataset's schema, owner and tags, and who writes and reads it. */
export async function dataset(viewed: VisibleLineage, input: DatasetInput): Promise<DatasetDetails> {
  const question = await asking(viewed, input.at);
  const { lineage, moment, at } = question;
  const { nodes, timeline } = lineage;
  const located = await locate(lineage, input.node);
  const { node } = located;
  if (nodes.role(node) !== 'dataset') throw new Problem('bad_input', `${nodes.name(node)} is not a dataset.`);

  // Neither a listing nor a view's or dashboard's definition writes or reads anything.
  const isUse = ({ scope_id }: Span): boolean =>
    scope_id < 0 || !['container', 'consumer'].includes(nodes.role(scope_id));
  const everWritten = timeline.spans
    .where((link) => moment.target(link) === node)
    .filter((span) => span.valid_from <= at && isUse(span));
  const stillWriting = new Set(
    everWritten.filter((span) => at < span.valid_to).map((span) => span.process_id),
  );
  const reading = moment.spans
    .where((link) => moment.source(link) === node && moment.target(link) !== node)
    .filter(isUse);
  const aliases = nodes
    .aliases(node)
    .sort((a, b) => compareNames(nodes.name(a), nodes.name(b)))
    .slice(0, LISTED_USERS);
  const [others, attributes, written, fed, read] = await Promise.all([
    otherNames(question, node, aliases),
    attributesOf(question, node),
    lookUp(question, everWritten),
    lookUp(question, reading),
    readSightings(question, node),
  ]);

  const useOf = ({ process_id, last_seen, actor }: Use): DatasetDetails['readers'][number] => ({
    process: refOf(nodes, process_id),
    last_seen: formatTime(last_seen),
    by: actor,
  });
  const [writers, readers] = [latest(nodes, written), latest(nodes, [...fed, ...read])];
  const count = (users: { process_id: number }[]): number =>
    new Set(users.map((user) => user.process_id)).size;
  const users = [...writers, ...readers].map((user) => user.process_id);
  const storage = attributes.get('storage');
  return {
    ...stampOf(question, hiddenGap(nodes, users)),
    root: rootOf(question, located),
    owner: attributes.get('owner') ?? null,
    comment: attributes.get('comment') ?? null,
    storage: storage !== undefined && nodes.showsPath(storage) ? storage : null,
    url: tableLink(nodes, node, users),
    tags: unpack(attributes.get('table_tags')).map(tagOf),
    aliases: others.map(({ name }) => name),
    other_names: others,
    columns: await schemaOf(lineage, node, attributes),
    writers: writers.map((writer) => ({ ...useOf(writer), current: stillWriting.has(writer.process_id) })),
    readers: readers.map(useOf),
    total_writers: count(everWritten),
    total_readers: count([...reading, ...read]),
  };
}
