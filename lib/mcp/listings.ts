/** The lists that an answer ends by itself, at `limit` or at a cap of its own, and how long each is in all. */
import type { Check } from '@/lib/answers/shapes/check';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';

export interface Listing {
  /** Null where the answer knows only that there are more. */
  total: number | null;
  /** The parameter that reaches the rest. */
  by?: 'offset' | 'limit';
  /** Another way to the rest. */
  otherwise?: string;
}

const paged = (total: number): Listing => ({ total, by: 'offset' });
const first = (total: number | null, otherwise?: string): Listing => ({ total, by: 'limit', otherwise });
const rows = ({ total }: { total: number }): Record<string, Listing> => ({ rows: paged(total) });

const BY_IMPACT = 'impact pages through all that lie downstream.';
const EARLIER = 'An earlier at gives older ones.';

type ListingsIn<Answer> = (answer: Answer) => Record<string, Listing>;

export const LISTINGS: { [Name in QuestionName]?: ListingsIn<OutputOf<Name>> } & {
  check: ListingsIn<Check>;
} = {
  check: ({ findings }) =>
    Object.fromEntries(
      findings.map(({ total, hidden }, index) => [
        `findings.${index}.dependants`,
        { total: total - hidden, otherwise: BY_IMPACT },
      ]),
    ),
  trace: ({ matched, total_processes, total_consumers, direction }) => ({
    nodes: paged(matched),
    processes: first(total_processes, direction === 'down' ? BY_IMPACT : "dataset has each node's writers."),
    consumers: first(total_consumers, BY_IMPACT),
  }),
  impact: ({ matched }) =>
    Object.fromEntries(Object.entries(matched).map(([list, total]) => [list, paged(total)])),
  search: ({ results, more }) => ({ results: first(more ? null : results.length, 'More words narrow it.') }),
  tree: ({ matched, branches }) => ({ [branches.length > 0 ? 'branches' : 'datasets']: paged(matched) }),
  evidence: ({ total }) => ({ evidence: paged(total) }),
  dataset: ({ total_writers, total_readers }) => ({
    writers: { total: total_writers, otherwise: EARLIER },
    readers: { total: total_readers, otherwise: BY_IMPACT },
  }),
  process: ({ runs, more_runs }) => ({ runs: first(more_runs ? null : runs.length, EARLIER) }),
  pii: ({ matched }) => ({ findings: paged(matched.findings), consumers: paged(matched.consumers) }),
  'pii-violations': ({ matched }) => ({ violations: paged(matched) }),
  'pii-decisions': ({ matched }) => ({ decisions: paged(matched) }),
  'pii-suggestions': ({ matched }) => ({ suggestions: paged(matched) }),
  'pii-uses': ({ matched }) => ({ uses: paged(matched) }),
  'pii-record': rows,
  'pii-erasure': rows,
  'pii-readers': rows,
  'pii-tags': rows,
  unused: ({ matched }) => ({ unused: paged(matched) }),
  cause: ({ total }) => ({
    suspects: paged(total.suspects),
    run_again: first(total.runs, 'With fix set to a dataset that these write, it goes on from there.'),
  }),
  provenance: ({ total }) => ({ datasets: paged(total) }),
  derivation: ({ total }) => ({ columns: paged(total.columns) }),
  uses: ({ matched }) => ({ uses: paged(matched) }),
  changes: ({ matched }) => ({ changes: paged(matched) }),
  diff: ({ total }) => ({ edges: paged(total.added + total.removed) }),
  quality: ({ total }) =>
    Object.fromEntries(Object.entries(total).map(([list, count]) => [list, first(count, EARLIER)])),
  failing: ({ matched, total_processes }) => ({
    datasets: paged(matched),
    processes: first(total_processes, "quality has any one job's state."),
  }),
  coverage: ({ matched }) => ({ tables: paged(matched) }),
  declarations: ({ matched }) => ({ declarations: paged(matched) }),
  // Its edges are paged by pairs of datasets, which are no list of the answer.
  declaration: ({ declaration }) => ({ 'declaration.pairs': paged(declaration.pairs) }),
  'loose-ends': ({ matched }) => ({ ends: paged(matched) }),
  matches: ({ matched }) => ({ matches: paged(matched) }),
  stitches: ({ matched }) => ({ entries: paged(matched) }),
};
