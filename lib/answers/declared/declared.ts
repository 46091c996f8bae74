import type { Span } from '@/lib/graph/spans';
import { type DeclaredFile, isDeclaredInApp } from '@/lib/model/declared';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { isDefiner } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import type { Asking } from '@/lib/answers/asking';
import type { Revision } from '@/lib/answers/shapes/declared';
import { type Dated, declaredLog } from './log';

/** A declaration from the app, or a CSV file, as far as it had come at the time asked about. */
export interface Declared {
  node: number;
  /** Oldest first, and never empty. */
  history: Dated<Revision>[];
  /** Those of its edges. */
  links: number[];
  /** Undefined for one from the app. */
  file: DeclaredFile | undefined;
}

/** Stands for a file that was imported before authors were kept. */
const UNSIGNED: DeclaredFile = { by: null, authors: [], reason: null, noted: false };

const holds = (span: Span, at: Instant): boolean => span.valid_from <= at && at < span.valid_to;

/** A file has a revision for each time that its edges, its importer or its credits changed. */
function fileHistory(spans: Span[], edges: Span[], versions: Dated<DeclaredFile>[]): Dated<Revision>[] {
  const starts = edges.flatMap((span) => [span.valid_from, span.valid_to]);
  const times = new Set([
    ...starts,
    ...spans.map((span) => span.valid_from),
    ...versions.map(({ at }) => at),
  ]);
  return [...times]
    .sort((a, b) => a - b)
    .map((at, place) => {
      const { by, reason } = versions.findLast((version) => version.at <= at) ?? UNSIGNED;
      const action = edges.some((span) => holds(span, at)) ? 'imported' : 'withdrawn';
      return { revision: place + 1, action, restores: null, by, reason, claim: null, at };
    });
}

/** Those of the processes that are declarations, and that the viewer may see. */
export async function declaredAmong(question: Asking, processes: number[]): Promise<Declared[]> {
  const { lineage, at } = question;
  const { nodes, timeline } = lineage;
  const wanted = new Set(
    processes.filter(
      (id) => nodes.kind(id) === 'declaration' && nodes.isShown(id) && !isDefiner(nodes.key(id)),
    ),
  );
  if (wanted.size === 0) return [];
  // A file of SQL is a declaration too, but its lineage is read from code.
  for (const process of timeline.derivations.process) wanted.delete(process);
  const { revisions, files } = await declaredLog(question);
  const spansOf = groupBy(
    timeline.spans.where((_, process) => wanted.has(process)),
    (span) => span.process_id,
  );
  // A visible dataset may have been named by a hidden alias, and a visible read may end at a hidden consumer.
  const isShown = ({ claim }: Revision): boolean =>
    !claim || [claim.source, claim.target].every((name) => nodes.find(name).length > 0);
  const untilThen = ({ at: time }: { at: Instant }): boolean => time <= at;

  return [...wanted].flatMap((node): Declared[] => {
    const spans = spansOf.get(node) ?? [];
    const edges = spans.filter((span) => timeline.links.edgeKind(span.link_id));
    const versions = files.get(node) ?? [];
    const isOwn = isDeclaredInApp(nodes.key(node));
    if (!isOwn && edges.length + versions.length === 0) return [];
    const all = isOwn ? (revisions.get(node) ?? []) : fileHistory(spans, edges, versions);
    const history = all.filter(untilThen);
    const endsShown = edges.every(({ link_id }) =>
      nodes.isShown(nodes.canonical[timeline.links.target[link_id]]),
    );
    if (history.length === 0 || !endsShown || !all.every(isShown)) return [];
    const links = edges.filter((span) => holds(span, at)).map((span) => span.link_id);
    return [{ node, history, links, file: isOwn ? undefined : (versions.findLast(untilThen) ?? UNSIGNED) }];
  });
}

export async function findDeclared(question: Asking, name: string): Promise<Declared> {
  const [found] = await declaredAmong(question, question.lineage.nodes.find(name));
  if (found) return found;
  throw new Problem('unknown_name', `No declaration is known as "${name}".`);
}

export const latestOf = ({ history }: Declared): Dated<Revision> => history[history.length - 1];
