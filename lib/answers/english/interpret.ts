/** Reads a question as one of the other questions, under the asker's rights. */
import type { VisibleLineage } from '@/lib/access/gate';
import { asking, type Asking } from '@/lib/answers/asking';
import { asCode, counted, placeTextOf, rootOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import { processDetails } from '@/lib/answers/process';
import { search } from '@/lib/answers/search';
import type { Asked, AskInput, Choice } from '@/lib/answers/shapes/english';
import { MAX_ROOTS } from '@/lib/answers/shapes/impact';
import type { Place } from '@/lib/graph/reach';
import { foldCase, prefixesOf } from '@/lib/model/names';
import { formatTime, parseTime } from '@/lib/model/time';
import { Declined } from './declined';
import type { Intent } from './intents';
import type { Mention } from './mentions';
import { COST } from './ranges';
import { readingOf, type Meant } from './readings';
import { numberOf } from './sentence';
import { readTimes } from './times';
import { understand, type Understanding } from './understand';
import { wordsIn, type Word } from './words';

const MOST_CHOICES = 12;
const EXAMPLES = [
  'What feeds TABLE?',
  'What breaks if I drop TABLE.COLUMN?',
  'Why is the NAME dashboard wrong?',
  'Which jobs write to TABLE?',
  'What changed above TABLE since Tuesday?',
  'Where does personal data end up?',
];
/** These may be asked of a catalog or schema. */
const OF_A_PLACE: Intent[] = ['unused', 'failing', 'changes', 'personal', 'quality', 'cause'];
const OF_A_COLUMN: Intent[] = ['derivation', 'erasure'];
const OF_A_PROCESS: Intent[] = ['runs', 'writes'];
const OF_A_WHOLE: Intent[] = [
  'writers',
  'readers',
  'owner',
  'columns',
  'quality',
  'missing',
  'unused',
  'runs',
  'writes',
];

const NOTHING = {
  reading: null,
  corrections: [],
  choices: [],
  more_choices: false,
  examples: [],
  answer: null,
};

class Interpreter {
  constructor(
    private readonly question: Asking,
    private readonly input: AskInput,
    private readonly words: Word[],
    private readonly understood: Understanding,
    private readonly meant: Meant,
  ) {}

  private textOf({ from, to }: Mention): string {
    return this.input.q
      .slice(this.words[from].start, this.words[to - 1].end)
      .replace(/^["“'‘](.*)["”'’]$/s, '$1');
  }

  /** Of namesakes, those that the question can be asked of, and that still exist. */
  private likeliest(places: Place[]): Place[] {
    const { lineage, moment } = this.question;
    const { intent } = this.understood;
    const wholes = new Set(places.filter(({ column }) => column === null).map(({ node }) => node));
    const tests = [
      ({ column }: Place) => column !== null || !OF_A_COLUMN.includes(intent),
      ({ column, node }: Place) => column === null || !(OF_A_WHOLE.includes(intent) || wholes.has(node)),
      ({ node }: Place) => (lineage.nodes.role(node) === 'process') === OF_A_PROCESS.includes(intent),
      ({ node }: Place) => moment.gone[node] === 0,
    ];
    const { rank } = lineage.nodes.inOrder();
    return tests
      .reduce((left, test) => (left.some(test) ? left.filter(test) : left), places)
      .toSorted(
        (a, b) => Number(a.column !== null) - Number(b.column !== null) || rank[a.node] - rank[b.node],
      );
  }

  /** A job hits what it writes. */
  private async reading(places: Place[]): Promise<NonNullable<Asked['reading']>> {
    const { question, understood, meant } = this;
    const { lineage } = question;
    const isJob = ({ node }: Place): boolean =>
      understood.intent === 'impact' && lineage.nodes.role(node) === 'process';
    if (!places.some(isJob))
      return readingOf(understood.intent, {
        ...meant,
        roots: places.map((place) => rootOf(question, place)),
      });
    const at = question.isNow ? undefined : formatTime(question.at);
    const { process, writes } = await processDetails(lineage, {
      node: lineage.nodes.name(places[0].node),
      at,
      limit: 1,
    });
    const shown = writes.filter(({ name }) => lineage.nodes.find(name).length > 0);
    if (places.length > 1 || shown.length === 0 || shown.length < writes.length || writes.length > MAX_ROOTS)
      throw new Declined(
        `The impact of ${asCode(process.label)} is that of what it writes. Ask about one of those.`,
      );
    const written = await Promise.all(writes.map(({ name }) => locate(lineage, name)));
    const failing = readingOf('stopped', {
      ...meant,
      roots: written.map((place) => rootOf(question, place)),
    });
    return {
      ...failing,
      said: `The impact of a failure of the ${counted(writes.length, 'dataset')} that ${asCode(process.label)} writes`,
    };
  }

  private async choicesFor(subject: Mention, places: Place[], all: Place[]): Promise<Choice[]> {
    const { question, input, words, understood } = this;
    const choices: Choice[] = [];
    for (const place of places.slice(0, MOST_CHOICES)) {
      const { name, label, dataset, kind, column } = rootOf(question, place);
      const reading = await this.reading(all.toSpliced(understood.subjects.indexOf(subject), 1, place)).catch(
        unlessDeclined,
      );
      const quoted = /[\s,;?!()]/.test(name) ? `"${name}"` : name;
      const q =
        input.q.slice(0, words[subject.from].start) + quoted + input.q.slice(words[subject.to - 1].end);
      const where = column === null ? placeTextOf(question.lineage.nodes, place.node) : dataset;
      if (reading)
        choices.push({ name, label, place: where, kind: column === null ? kind : 'column', q, reading });
    }
    return choices;
  }

  private async unknown(subject: Mention): Promise<Asked> {
    const { lineage } = this.question;
    const text = this.textOf(subject);
    const { results } = await search(lineage, { q: text, at: this.input.at, limit: 5, in: 'names' });
    const near = await Promise.all(results.map(({ name }) => locate(lineage, name)));
    const choices = await this.choicesFor(subject, near, [near[0]]);
    return { ...NOTHING, status: 'declined', summary: `Nothing is known as ${asCode(text)}.`, choices };
  }

  /** The catalog or schema that the subject's words are, as in "in the crm catalog". */
  private placeNamed(subject: Mention): string | undefined {
    const { nodes } = this.question.lineage;
    const wanted = foldCase(this.textOf(subject));
    const holds = (node: number): boolean =>
      nodes.role(node) === 'dataset' && prefixesOf(nodes.key(node)).slice(0, -1).includes(wanted);
    const isExact = subject.places.some(({ column }) => column === null) && subject.cost === 0;
    return !isExact && nodes.visible().some((node) => nodes.key(node).startsWith(wanted) && holds(node))
      ? wanted
      : undefined;
  }

  private read(reading: Asked['reading'], corrections: Asked['corrections'] = []): Asked {
    return { ...NOTHING, status: 'read', summary: `${reading?.said}.`, reading, corrections };
  }

  async interpret(): Promise<Asked> {
    const { question, input, meant } = this;
    const { intent, subjects } = this.understood;
    const [first] = subjects;
    if (first?.strength === 'faint' && first.places.length === 0) {
      if (!input.about) throw new Declined(`Say what ${asCode(this.textOf(first))} is: give its name.`);
      return this.read(await this.reading([await locate(question.lineage, input.about)]));
    }
    if (intent === 'search') return this.read(readingOf(intent, { ...meant, text: this.textOf(first) }));
    const text = first && OF_A_PLACE.includes(intent) ? this.placeNamed(first) : undefined;
    if (text)
      return this.read(
        readingOf(intent === 'quality' || intent === 'cause' ? 'failing' : intent, { ...meant, text }),
      );
    if (first?.places.length === 0) return this.unknown(first);

    const lists = subjects.map(({ places }) => this.likeliest(places));
    // In "drop amount and tax from orders", the table is that of both.
    const tables = new Set(lists.filter((list) => list.length === 1).map(([{ node }]) => node));
    const narrowed = lists.map((list) =>
      list.some(({ node }) => tables.has(node)) ? list.filter(({ node }) => tables.has(node)) : list,
    );
    const places = narrowed.map(([place]) => place);
    const open = narrowed.findIndex((list) => list.length > 1);
    if (open >= 0) {
      const [subject, list] = [subjects[open], narrowed[open]];
      const choices = await this.choicesFor(subject, list, places);
      const summary = `${asCode(this.textOf(subject))} may mean ${counted(list.length, 'thing')}. Choose one.`;
      if (choices.length > 0)
        return {
          ...NOTHING,
          status: 'ambiguous',
          summary,
          choices,
          more_choices: list.length > MOST_CHOICES,
        };
    }
    const corrections = subjects
      .map((subject, index) => ({ subject, read: rootOf(question, places[index]).label }))
      .filter(({ subject }) => subject.cost >= COST.slip)
      .map(({ subject, read }) => ({ typed: this.textOf(subject), read }));
    return this.read(await this.reading(places), corrections);
  }
}

function unlessDeclined(error: unknown): undefined {
  if (!(error instanceof Declined)) throw error;
}

function depthIn({ sentence }: Understanding, words: Word[]): number | undefined {
  const number = sentence.terms.find(
    ({ sign }, index) =>
      (sign === 'N' && sentence.terms[index + 1]?.sign === 'hops') ||
      (sign === 'N' && sentence.terms[index - 1]?.sign === 'hops'),
  );
  return number ? numberOf(words[number.from]) || undefined : sentence.says('directly') ? 1 : undefined;
}

export const declined = (summary: string): Asked => ({
  ...NOTHING,
  status: 'declined',
  summary,
  examples: EXAMPLES,
});

export async function interpret(lineage: VisibleLineage, input: AskInput): Promise<Asked> {
  const now = input.at === undefined ? Date.now() : parseTime(input.at);
  const { times, rest } = await readTimes(input.q, now);
  if (input.at !== undefined) times.at ??= now;
  const question = await asking(lineage, times.at === undefined ? undefined : formatTime(times.at));
  const words = wordsIn(rest);
  const understood = await understand(question, input.q, words);
  const { sentence, className } = understood;
  const meant = { sentence, times, now, roots: [], className, depth: depthIn(understood, words) };
  return new Interpreter(question, input, words, understood, meant).interpret();
}
