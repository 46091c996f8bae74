/** The existing question, with its input and its page, that answers each intent. */
import { asCode, counted, inWords } from '@/lib/answers/describe';
import { MAX_DAYS } from '@/lib/answers/shapes/cause';
import type { Part, Reading } from '@/lib/answers/shapes/english';
import type { QuestionName } from '@/lib/answers/shapes/questions';
import type { Root } from '@/lib/answers/shapes/trace';
import { withQuery } from '@/lib/model/addresses';
import { nounOf, roleOf, type Change, type Direction } from '@/lib/model/kinds';
import { DAY, formatTime, type Instant } from '@/lib/model/time';
import { Declined } from './declined';
import type { Intent } from './intents';
import type { Sentence } from './sentence';
import type { Times } from './times';

/** All that was understood. */
export interface Meant {
  sentence: Sentence;
  times: Times;
  now: Instant;
  /** None for a question of the whole lakehouse. */
  roots: Root[];
  /** The subject's words, where they are searched for or are a catalog or schema. */
  text?: string;
  className?: string;
  /** A number of hops. */
  depth?: number;
}

type Input = Record<string, string | string[] | number | undefined>;

interface Plan {
  said: string;
  question: QuestionName;
  input: Input;
  part?: Part;
  /** The page, and its parameters where they are not the input's. */
  page: string;
  view?: Input;
  /** What it makes of a period; without this, it takes none. */
  period?: (since: Instant, days: number) => Input;
  isTimeless?: boolean;
}

const isProcess = ({ kind }: Root): boolean => roleOf(kind) === 'process';
const isDataset = ({ kind }: Root): boolean => roleOf(kind) === 'dataset';

function called(root: Root): string {
  if (isDataset(root)) return asCode(root.name);
  const noun = nounOf(root.kind);
  return root.column === null ? `the ${noun} ${asCode(root.label)}` : `the metric ${asCode(root.label)}`;
}

/** The first whose pattern fits. */
function chosen<Value extends string>(
  sentence: Sentence,
  patterns: Record<Value, string>,
): Value | undefined {
  return (Object.keys(patterns) as Value[]).find((value) => sentence.says(patterns[value]));
}

function details(root: Root, part: Part, said: string): Plan {
  const question = isDataset(root) ? 'dataset' : 'process';
  const whole = isDataset(root) || root.column === null ? { ...root, name: root.dataset } : root;
  const node = part === 'tags' || part === 'columns' || part === 'all' ? root : whole;
  return {
    said: said.replace('%', called(node)),
    question,
    input: { node: root.name },
    part,
    page: `/${question}`,
    view: { node: root.dataset },
  };
}

function trace(direction: Direction, { roots: [root], sentence, depth }: Meant): Plan {
  if (isProcess(root))
    return direction === 'up'
      ? details(root, 'reads', 'What % reads')
      : details(root, 'writes', 'What % writes');
  const hops = depth === undefined ? '' : `, within ${counted(depth, 'hop')}`;
  const input = { node: root.name, direction, depth };
  const list = chosen(sentence, { consumers: 'dashboards|dashboard|models', processes: 'jobs|job' });
  const said = `Everything ${direction}stream of ${called(root)}${hops}`;
  return {
    said,
    question: 'trace',
    input,
    page: '/explore',
    view: { ...input, list: direction === 'up' && list === 'consumers' ? undefined : list },
  };
}

const CHANGES_SAID: Record<Change, string> = {
  drop: 'dropping',
  rename: 'renaming',
  retype: 'changing the type of',
  values: 'changing the values of',
  failure: 'a failure of',
};

function impact({ roots, sentence }: Meant, given?: Change): Plan {
  const change =
    given ??
    chosen<Change>(sentence, {
      rename: 'rename|renamed',
      retype: 'retype|type|typename',
      drop: 'drop|dropped',
      failure: 'fail|failing|late|down|broken|if X breaks|not (writes|run|written|flows|unknown)',
      values: 'values|change|changed|formula|computed|wrong|symptom',
    }) ??
    'drop';
  if (!roots.every(isDataset))
    throw new Declined(
      `Nothing depends on ${inWords.format(roots.map(called))}. Ask about a table or column.`,
    );
  const said = `The impact of ${CHANGES_SAID[change]} ${inWords.format(roots.map(called))}`;
  return {
    said,
    question: 'impact',
    input: { node: roots.map(({ name }) => name), change },
    page: '/impact',
  };
}

function changes({ roots: [root], text, sentence, times, now }: Meant): Plan {
  const since = (time: Instant): Input => ({ since: formatTime(time) });
  if (root && isProcess(root))
    throw new Declined(`Changes are kept by table. Ask about what ${called(root)} writes.`);
  if (root && sentence.says('downstream')) {
    const input = { node: root.name, direction: 'down' };
    times.since ??= (times.at ?? now) - 7 * DAY;
    return {
      said: `The edges that came or went downstream of ${called(root)}`,
      question: 'diff',
      input,
      page: '/explore',
      period: since,
    };
  }
  const kind = chosen(sentence, {
    column_dropped: '(columns|column) & dropped & !(added|renamed)',
    column_renamed: '(columns|column) & renamed & !(added|dropped)',
    column_added: '(columns|column) & added & !(dropped|renamed)',
    column_retyped: 'retype|type',
    table_dropped: '(tables|table) & dropped & !renamed',
    table_renamed: '(tables|table) & renamed & !dropped',
    expression_changed: 'formula',
  });
  const input = { node: root?.name, filter: text, kind };
  const where = root ? ` in and above ${called(root)}` : within(text);
  const said = `What changed${where}${kind ? ` (${kind.replace('_', ' ')})` : ''}`;
  return {
    said,
    question: 'changes',
    input,
    page: '/changes',
    view: { ...input, days: times.since === undefined ? 0 : undefined },
    period: since,
  };
}

const within = (text: string | undefined): string => (text === undefined ? '' : ` in ${asCode(text)}`);
const dataOf = ({ className }: Meant): string =>
  className ? `personal data of the class ${asCode(className)}` : 'personal data';
const inside = ({ roots: [root], text }: Meant): string => (root ? ` in ${called(root)}` : within(text));

function personal(meant: Meant): Plan {
  const {
    roots: [root],
    sentence,
    className,
    text,
  } = meant;
  if (root && sentence.says('personal (in|from|of) X .. flows', 'flows .. from X'))
    return trace('down', meant);
  const status = chosen(sentence, {
    inherited: 'untagged|not .. (tagged|tags)|missing tags',
    residual: 'residual',
    protected: 'protected & !not',
    possible: 'possible',
    tagged: 'tagged',
  });
  if (sentence.says('not .. protected'))
    throw new Declined(
      'The findings cannot be filtered to the unprotected. Ask where personal data is, or about violations.',
    );
  const input = { node: root?.name, class: className, status, filter: text };
  return {
    said: `Where ${dataOf(meant)} is${inside(meant)}${status ? `, with the status ${status}` : ''}`,
    question: 'pii',
    input,
    page: '/personal',
    view: { ...input, node: undefined, filter: root ? root.dataset : text, selected: root?.name },
    period:
      sentence.says('added') || meant.times.isPeriod ? (since) => ({ since: formatTime(since) }) : undefined,
  };
}

function evidence(piece: 'record' | 'erasure' | 'readers', said: string, input: Input): Plan {
  return { said, question: `pii-${piece}`, input, page: `/personal?tab=evidence&piece=${piece}` };
}

function quality({ roots: [root] }: Meant): Plan {
  const page = isDataset(root) ? '/dataset' : '/process';
  return {
    said: `Whether ${called({ ...root, name: root.dataset })} and what feeds it passed`,
    question: 'quality',
    input: { node: root.dataset },
    page,
  };
}

function provenance({ roots: [root] }: Meant): Plan {
  if (isProcess(root)) return details(root, 'runs', 'The runs of %');
  return {
    said: `The jobs and runs that produced ${called(root)}`,
    question: 'provenance',
    input: { node: root.name },
    page: '/cause',
  };
}

function needsColumn(root: Root, what: string): void {
  if (root.column === null) throw new Declined(`${what} is of a column. Name one of ${called(root)}.`);
}

const PLANS: Record<Intent | 'stopped', (meant: Meant) => Plan> = {
  up: (meant) => trace('up', meant),
  down: (meant) => trace('down', meant),
  both: (meant) => PLANS.lineage(meant),
  lineage(meant) {
    const [root] = meant.roots;
    if (isProcess(root)) return details(root, 'all', 'What % reads and writes');
    const plan = trace('up', meant);
    return isDataset(root) ? { ...plan, view: { ...plan.view, direction: undefined } } : plan;
  },
  impact,
  stopped: (meant) => impact(meant, 'failure'),
  cause(meant) {
    const [root] = meant.roots;
    if (isProcess(root)) return quality(meant);
    const period = (_: Instant, days: number): Input =>
      meant.times.isPeriod ? { days: Math.min(days, MAX_DAYS) } : {};
    return {
      said: `Why ${called(root)} may be wrong`,
      question: 'cause',
      input: { node: root.name },
      page: '/cause',
      period,
    };
  },
  changes,
  derivation(meant) {
    const [root] = meant.roots;
    if (root.column === null) return trace('up', meant);
    return {
      said: `How ${called(root)} is computed`,
      question: 'derivation',
      input: { node: root.name },
      page: '/provenance',
    };
  },
  provenance,
  runs: provenance,
  writers(meant) {
    const [root] = meant.roots;
    if (!isDataset(root)) return trace('up', meant);
    return root.column === null ? details(root, 'writers', 'What writes to %') : provenance(meant);
  },
  readers(meant) {
    const [root] = meant.roots;
    if (roleOf(root.kind) === 'consumer')
      throw new Declined('Who opens a dashboard is not part of its lineage.');
    return isDataset(root) && root.column === null
      ? details(root, 'readers', 'What reads %')
      : trace('down', meant);
  },
  writes: (meant) => trace('down', meant),
  owner: ({ roots: [root] }) => details(root, 'owner', 'The owner of %'),
  tags: ({ roots: [root] }) => details(root, isDataset(root) ? 'tags' : 'all', 'The tags of %'),
  columns: ({ roots: [root] }) =>
    details(
      root,
      isProcess(root) ? 'all' : 'columns',
      root.column === null ? `The ${isDataset(root) ? 'columns' : 'metrics'} of %` : 'The type of %',
    ),
  details: ({ roots: [root] }) => details(root, 'all', 'The details of %'),
  identity: (meant) => PLANS.details(meant),
  meaning: (meant) => PLANS[meant.roots[0].column === null ? 'details' : 'derivation'](meant),
  quality,
  failing(meant) {
    if (meant.roots.length > 0) return quality(meant);
    const status = chosen(meant.sentence, {
      late: '(late|not fresh) & !(failing|fail|broken)',
      warned: 'warned & !(failing|fail)',
    });
    return {
      said: `What is ${status ?? 'in trouble'}${within(meant.text)}`,
      question: 'failing',
      input: { status, filter: meant.text },
      page: '/quality',
    };
  },
  personal,
  violations(meant) {
    if (meant.roots.length > 0 || meant.text)
      throw new Declined('Violations are listed for the whole lakehouse. Ask without a name.');
    return {
      said: `Where ${dataOf(meant)} is against a policy`,
      question: 'pii-violations',
      input: { class: meant.className },
      page: '/personal?tab=policies',
    };
  },
  record: (meant) =>
    evidence('record', `The record of processing of ${dataOf(meant)}${inside(meant)}`, {
      node: meant.roots[0]?.name,
      class: meant.className,
    }),
  erasure({ roots: [root] }) {
    needsColumn(root, 'A plan of erasure');
    return evidence('erasure', `Every stored copy of ${called(root)}, to erase`, { node: root.name });
  },
  personalReaders: (meant) => ({
    ...evidence('readers', `Who read ${dataOf(meant)}${inside(meant)}`, {
      node: meant.roots[0]?.name,
      class: meant.className,
    }),
    period: (since) => ({ from: formatTime(since).slice(0, 10) }),
  }),
  unused({ roots: [root], text, sentence }) {
    const level = sentence.says('columns|column') ? 'columns' : 'tables';
    if (sentence.says('dashboards|jobs|models|metrics & !by'))
      throw new Declined('Only tables and columns are judged as unused.');
    const isCatalog = text !== undefined && !text.includes('.') && !sentence.says('X schema');
    const input = {
      level,
      catalog: isCatalog ? text : undefined,
      filter: root?.dataset ?? (isCatalog ? undefined : text),
    };
    return {
      said: `The unused ${level}${within(root?.dataset ?? text)}`,
      question: 'unused',
      input,
      page: '/unused',
      period: (_, days) => ({ days }),
    };
  },
  missing({ roots: [root] }) {
    if (!isDataset(root))
      throw new Declined(`Missing lineage is explained for tables, and ${called(root)} is none.`);
    const input = { node: root.dataset };
    return {
      said: `Why ${asCode(root.dataset)} lacks lineage`,
      question: 'missing',
      input,
      page: '/operations?tab=missing',
      isTimeless: true,
    };
  },
  coverage: () => ({
    said: 'Which columns lack lineage',
    question: 'coverage',
    input: {},
    page: '/operations?tab=missing',
    isTimeless: true,
  }),
  freshness: () => ({
    said: 'How fresh the lineage is',
    question: 'overview',
    input: {},
    page: '/operations',
    isTimeless: true,
  }),
  search: ({ text = '' }) => ({
    said: `A search for ${asCode(text)}`,
    question: 'search',
    input: { q: text },
    page: '/',
  }),
};

function timeSaid(time: Instant): string {
  const [day, clock] = [formatTime(time).slice(0, 10), formatTime(time).slice(11, 16)];
  if ((time + 1) % DAY === 0) return `the end of ${day}`;
  return time % DAY === 0 ? day : `${day} ${clock} UTC`;
}

function texts(input: Input): Reading['input'] {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, Array.isArray(value) ? value : String(value)]));
}

export function readingOf(intent: keyof typeof PLANS, meant: Meant): Reading {
  const times = { ...meant.times };
  const {
    said,
    question,
    input,
    part = null,
    page,
    view = input,
    period,
    isTimeless,
  } = PLANS[intent]({ ...meant, times });
  if (times.isFuture && question !== 'impact')
    throw new Declined('Headwater knows what has happened, and foretells nothing.');
  const { since, at } = times;
  const isOfNow = question === 'impact' && !meant.sentence.says('breaks & !if');
  if ((times.isPeriod && !period && !isOfNow) || (isTimeless && at !== undefined))
    throw new Declined(
      `That answer is of one moment, not of a period. Ask it ${isTimeless ? '' : '"as of" a day, or '}without a time.`,
    );
  const during =
    since === undefined
      ? {}
      : (period?.(since, Math.max(1, Math.round(((at ?? meant.now) - since) / DAY))) ?? {});
  const when = { ...during, at: at === undefined ? undefined : formatTime(at) };
  const sinceSaid = during.days
    ? `, over ${counted(Number(during.days), 'day')}`
    : since !== undefined && Object.keys(during).length > 0
      ? `, since ${timeSaid(since)}`
      : '';
  return {
    said: `${said}${sinceSaid}${at === undefined ? '' : `, as of ${timeSaid(at)}`}`,
    question,
    input: texts({ ...input, ...when }),
    part,
    link: withQuery(page, { ...view, ...when }),
  };
}
