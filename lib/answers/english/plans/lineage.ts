/** Questions of what flows where, and of what a change does. */
import { Declined } from '@/lib/answers/english/declined';
import { TWO_QUESTIONS, UNKNOWN_TIME } from '@/lib/answers/english/refusals';
import type { Sentence } from '@/lib/answers/english/sentence';
import { CHANGE_LABELS } from '@/lib/model/change-labels';
import { roleOf, type Change, type Direction } from '@/lib/model/kinds';
import { counted, inWords } from '@/lib/model/wording';
import { details } from './details';
import { asSince, called, isDataset, isProcess, scopeOf, type Meant, type Plan } from './plan';

const DAYS_OF_A_DIFF = 7;

/** The most telling first: any change may be said to change values. */
const CHANGES_SAID: [Change, string][] = [
  ['rename', 'rename|renamed'],
  ['retype', 'retype|type|typename'],
  ['drop', 'drop|dropped|droppable'],
  ['failure', 'fail|failing|late|down|broken|if X breaks|not (writes|run|written|flows|unknown)'],
  ['values', 'values|change|changed|formula|computed|wrong|symptom'],
];

export const changesIn = (sentence: Sentence): Change[] =>
  CHANGES_SAID.flatMap(([change, pattern]) => (sentence.says(pattern) ? change : []));

/** The change is to something in X, and not to all of it. */
const OF_A_PART = [
  '(drop|rename|retype) .. (from|in) X',
  '(drop|rename|retype) .. (unknown|column) (on|of) X',
  '(drop|rename|retype) X of (unknown|column|columns)',
];

/** The feed has no such entries. Those that are unkept only overall may show above a table as changes of lineage. */
const UNKEPT = [
  '(tags|owner) [of|on|in|X] (changed|change) & !me owner',
  '(changed|change) [to|of|in] (tags|owner)',
];
const UNKEPT_OVERALL = [
  '(jobs|dashboards) (changed|change|dropped|renamed|added)',
  '(changed|dropped|renamed|added) [to|in] (jobs|dashboards)',
  '(tables added|added tables) & !(changed|dropped|renamed)',
];

export function trace(direction: Direction, { roots: [root], sentence }: Meant): Plan {
  // A job's details list only datasets.
  if (isProcess(root) && sentence.says('what (jobs|dashboards)')) throw new Declined(TWO_QUESTIONS);
  if (isProcess(root)) return details(root, direction === 'up' ? 'reads' : 'writes');
  const depth = sentence.numberBeside('hops') || (sentence.says('directly') ? 1 : undefined);
  const hops = depth === undefined ? '' : `, within ${counted(depth, 'hop')}`;
  const input = { node: root.name, direction, depth };
  const list = sentence.choose({ processes: 'jobs|job', consumers: 'dashboards|dashboard|models' });
  const view = { ...input, list: direction === 'up' && list === 'consumers' ? undefined : list };
  return {
    said: `Everything ${direction}stream of ${called(root)}${hops}`,
    question: 'trace',
    input,
    page: '/explore',
    view,
  };
}

/** A trace has one direction, while the page shows both. */
export function lineage(meant: Meant): Plan {
  const [root] = meant.roots;
  if (isProcess(root)) return details(root, 'all');
  const plan = trace('up', meant);
  return isDataset(root) ? { ...plan, view: { ...plan.view, direction: undefined } } : plan;
}

export function impact({ roots, sentence }: Meant, given?: Change): Plan {
  const names = inWords.format(roots.map(called));
  if (!roots.every(isDataset))
    throw new Declined(`Nothing depends on ${names}. Ask about a table or column.`);
  const [asked] = changesIn(sentence);
  if (!given && roots.every(({ column }) => column === null) && sentence.says(...OF_A_PART))
    throw new Declined(`That names no known column of ${names}.`);
  if (!given && !asked && sentence.says('if (me|X) unknown'))
    throw new Declined('Impact is known for a drop, a rename, a new type, new values or a failure.');
  const change = given ?? asked ?? 'drop';
  const input = { node: roots.map(({ name }) => name), change };
  return {
    said: `The impact of ${CHANGE_LABELS[change].toLowerCase()} ${names}`,
    question: 'impact',
    input,
    page: '/impact',
  };
}

export function changes(meant: Meant): Plan {
  const { roots, text, sentence, times } = meant;
  const [root] = roots;
  if (root && isProcess(root))
    throw new Declined(`Changes are kept by table. Ask about what ${called(root)} writes.`);
  if (times.since === undefined && /\b(?:since|after)\b/.test(sentence.spokenText()))
    throw new Declined(UNKNOWN_TIME);
  if (sentence.says(...UNKEPT, ...(root ? [] : UNKEPT_OVERALL)))
    throw new Declined(
      'Changes are kept for the columns, names and lineage of existing tables. Ask what changed.',
    );
  if (root && sentence.says('downstream')) {
    const said = `The edges that came or went downstream of ${called(root)}`;
    const input = { node: root.name, direction: 'down' };
    return { said, question: 'diff', input, page: '/explore', period: asSince, days: DAYS_OF_A_DIFF };
  }
  const kind = sentence.choose({
    column_dropped: '(columns|column) & dropped & !(added|renamed)',
    column_renamed: '(columns|column) & renamed & !(added|dropped)',
    column_added: '(columns|column) & added & !(dropped|renamed)',
    column_retyped: 'retype|type',
    table_dropped: '(tables|table) & dropped & !renamed',
    table_renamed: '(tables|table) & renamed & !dropped',
    expression_changed: 'formula',
  });
  const input = { node: root?.name, filter: text, kind };
  const said = `What changed${scopeOf(meant)}${root ? ' or above it' : ''}${kind ? ` (${kind.replace('_', ' ')})` : ''}`;
  const view = { ...input, days: times.since === undefined ? 0 : undefined };
  return { said, question: 'changes', input, page: '/changes', view, period: asSince };
}

export function derivation(meant: Meant): Plan {
  const [root] = meant.roots;
  if (root.column === null) return trace('up', meant);
  const said = `How ${called(root)} is computed`;
  return { said, question: 'derivation', input: { node: root.name }, page: '/provenance' };
}

export function provenance({ roots: [root] }: Meant): Plan {
  if (isProcess(root)) return details(root, 'runs');
  const said = `The jobs and runs that produced ${called(root)}`;
  return { said, question: 'provenance', input: { node: root.name }, page: '/cause' };
}

export function writers(meant: Meant): Plan {
  const [root] = meant.roots;
  if (!isDataset(root)) return meant.sentence.says('who') ? details(root, 'owner') : trace('up', meant);
  return root.column === null ? details(root, 'writers') : provenance(meant);
}

export function readers(meant: Meant): Plan {
  const [root] = meant.roots;
  if (roleOf(root.kind) === 'consumer')
    throw new Declined('Who opens a dashboard is not part of its lineage.');
  return isDataset(root) && root.column === null ? details(root, 'readers') : trace('down', meant);
}
