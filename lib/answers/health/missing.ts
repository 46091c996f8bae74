import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { asCode, refOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import type { Stamp } from '@/lib/answers/shapes/common';
import type { Missing, MissingInput } from '@/lib/answers/shapes/health';
import { Problem } from '@/lib/model/errors';
import { isOutside, nounOf } from '@/lib/model/kinds';
import { isCatalogName, splitParts } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { cluesOf, type Clues } from './clues';
import { reasonsOfName, reasonsOfSources, upstreamReasons } from './diagnosis';
import { reasonOf } from './reasons';

type Finding = Omit<Missing, keyof Stamp>;

/** A table that the store has never heard of lacks lineage most of all, so it gets an answer and not a refusal. */
function ofUnknown(lineage: VisibleLineage, name: string, { suggestions }: Problem): Finding {
  const alike = suggestions.length > 0 ? ` Alike: ${suggestions.map(asCode).join(', ')}.` : '';
  const reasons = [
    ...reasonsOfName(lineage, name),
    reasonOf('unknown', `No listing or lineage that you may see has this name.${alike}`),
    ...reasonsOfSources(lineage),
  ];
  const summary = `Nothing is known as ${asCode(name)}. ${reasons[0].cause}`;
  return { summary, dataset: null, state: 'unknown', columns: [], reasons };
}

function stateOf({ isEntry, flows, blind, unfed, listed }: Clues): Missing['state'] {
  if (flows.length > 0 && listed > 0 && blind.length + unfed.length === 0) return 'complete';
  if (isEntry) return 'entry';
  return flows.length === blind.length ? 'missing' : 'partial';
}

function headlineOf(name: string, state: Missing['state'], { flows, unfed, listed }: Clues): string {
  if (state === 'complete') return `Every column of ${name} has a known source.`;
  if (state === 'entry')
    return `No table is known to feed ${name}, so it counts as a place where data enters.`;
  if (state === 'missing') return `${name} has no ${flows.length > 0 ? 'column ' : ''}lineage upstream.`;
  if (unfed.length === 0) return `The lineage of ${name} may be incomplete.`;
  return `${name} has no known source for ${unfed.length} of ${counted(listed, 'column')}.`;
}

async function ofKnown(question: Asking, table: number): Promise<Finding> {
  const { nodes } = question.lineage;
  if (nodes.role(table) !== 'dataset' || isOutside(nodes.kind(table))) {
    const what = `${nodes.name(table)} is of the kind "${nounOf(nodes.kind(table))}"`;
    throw new Problem('bad_input', `${what}. Ask about a table or view of the catalog.`);
  }
  const dataset = refOf(nodes, table);
  const name = asCode(dataset.name);
  if (question.moment.gone[table]) {
    const gone = reasonOf(
      'gone',
      'A drop is recorded, or the latest complete listing of its catalog lacks it.',
    );
    return {
      summary: `${name} is gone. ${gone.cause}`,
      dataset,
      state: 'missing',
      columns: [],
      reasons: [gone],
    };
  }
  const clues = await cluesOf(question, table);
  const state = stateOf(clues);
  const reasons =
    state === 'complete' ? reasonsOfSources(question.lineage) : upstreamReasons(question, clues);
  if (!clues.isRead) reasons.push(reasonOf('never_read', 'No job, query or dashboard is known to read it.'));
  const summary = [headlineOf(name, state, clues), reasons.at(0)?.cause ?? []].flat().join(' ');
  return { summary, dataset, state, columns: clues.unfed, reasons };
}

/** The likely causes of a table's missing lineage. A column stands for its table. */
export async function missing(lineage: VisibleLineage, { node }: MissingInput): Promise<Missing> {
  const question = await asking(lineage, undefined);
  const finding = await locate(lineage, node).then(
    (located) => ofKnown(question, located.node),
    (error: unknown) => {
      const isTableName = isCatalogName(node) && splitParts(node)?.length === 3;
      if (!isTableName || !(error instanceof Problem) || error.code !== 'unknown_name') throw error;
      return ofUnknown(lineage, node, error);
    },
  );
  return { ...stampOf(question), ...finding };
}
