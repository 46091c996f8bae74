/** Reads a question as one of the other questions, under the asker's rights. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { Asking } from '@/lib/answers/asking';
import { asCode, placeTextOf, rootOf } from '@/lib/answers/describe';
import { locate } from '@/lib/answers/locate';
import { processDetails } from '@/lib/answers/process';
import { search } from '@/lib/answers/search';
import type { Asked, AskInput, Choice, Reading } from '@/lib/answers/shapes/english';
import { MAX_ROOTS } from '@/lib/answers/shapes/impact';
import type { Place } from '@/lib/graph/reach';
import { isPlaceholder } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import { Declined } from './declined';
import { leftOver } from './left-over';
import type { Mention } from './mentions';
import { catalogNamed, isCatalog, narrowed } from './namesakes';
import { parse, type Parsed } from './parse';
import { impact } from './plans/lineage';
import type { Meant, Plan } from './plans/plan';
import { COST, type Span } from './ranges';
import { PLANS, questionFor, readingOf, typable } from './reading';
import type { Understanding } from './understand';
import { textOf } from './words';

const MOST_CHOICES = 12;
const MOST_SUGGESTIONS = 5;
const EXAMPLES = [
  'What feeds TABLE?',
  'What breaks if I drop TABLE.COLUMN?',
  'Why is the NAME dashboard wrong?',
  'Which jobs write to TABLE?',
  'What changed above TABLE since Tuesday?',
  'Where does personal data end up?',
];

function reply(status: Asked['status'], summary: string, more: Partial<Asked>): Asked {
  return {
    status,
    summary,
    reading: null,
    corrections: [],
    choices: [],
    more_choices: false,
    examples: [],
    answer: null,
    ...more,
  };
}

export const declined = (summary: string): Asked => reply('declined', summary, { examples: EXAMPLES });

class Interpreter {
  private readonly at: string | undefined;

  private readonly question: Asking;
  private readonly understood: Understanding;

  constructor(
    private readonly parsed: Parsed,
    private readonly about: string | undefined,
  ) {
    const { question, understood } = parsed;
    [this.question, this.understood] = [question, understood];
    this.at = question.isNow ? undefined : formatTime(question.at);
  }

  private textOf(span: Span): string {
    return textOf(this.parsed.text, this.understood.sentence.words.slice(span.from, span.to));
  }

  private meant(places: Place[], text?: string): Meant {
    const { sentence, className } = this.understood;
    const roots = places.map((place) => rootOf(this.question, place));
    return { sentence, className, times: this.parsed.times, roots, text };
  }

  /** Whatever happens to a job, what it writes goes stale. */
  private async impactOfJob(job: number, isAlone: boolean): Promise<Plan> {
    const { lineage } = this.question;
    const { process, writes } = await processDetails(lineage, {
      node: lineage.nodes.name(job),
      at: this.at,
      limit: 1,
    });
    const [names, label] = [writes.map(({ name }) => name), asCode(process.label)];
    if (!isAlone || names.length === 0 || names.length > MAX_ROOTS || names.some(isPlaceholder))
      throw new Declined(`The impact of ${label} is that of what it writes. Ask about a table.`);
    const written = await Promise.all(names.map((name) => locate(lineage, name)));
    const said = `The impact of a failure of the ${counted(names.length, 'dataset')} that ${label} writes`;
    return { ...impact(this.meant(written), 'failure'), said };
  }

  private async reading(places: Place[], text?: string): Promise<Reading> {
    const { intent } = this.understood;
    const job =
      intent === 'impact' && places.find(({ node }) => this.question.lineage.nodes.role(node) === 'process');
    const plan = job
      ? await this.impactOfJob(job.node, places.length === 1)
      : PLANS[intent](this.meant(places, text));
    return readingOf(plan, this.parsed.times);
  }

  private async read(places: Place[], text?: string, corrections: Asked['corrections'] = []): Promise<Asked> {
    const reading = await this.reading(places, text);
    return reply('read', `${reading.said}.`, { reading, corrections });
  }

  /** Each of the places in the stead of one subject, where the question can be asked of it. */
  private async choices(
    subject: Mention,
    places: Place[],
    within: (place: Place) => Place[],
  ): Promise<Choice[]> {
    const { text: q } = this.parsed;
    const { words } = this.understood.sentence;
    const choices: Choice[] = [];
    for (const place of places.slice(0, MOST_CHOICES)) {
      const reading = await this.reading(within(place)).catch((error: unknown) => {
        if (!(error instanceof Declined)) throw error;
      });
      if (!reading) continue;
      const { name, label, dataset, kind, column } = rootOf(this.question, place);
      choices.push({
        name,
        label,
        place: column === null ? placeTextOf(this.question.lineage.nodes, place.node) : dataset,
        kind: column === null ? kind : 'column',
        q: q.slice(0, words[subject.from].start) + typable(name) + q.slice(words[subject.to - 1].end),
        reading,
      });
    }
    return choices;
  }

  private async unknown(subject: Mention): Promise<Asked> {
    const { lineage } = this.question;
    const text = this.textOf(subject);
    // It throws, and says that the store is empty or that nothing is granted.
    if (lineage.nodes.visible().length === 0) await locate(lineage, text);
    const { results } = await search(lineage, { q: text, at: this.at, limit: MOST_SUGGESTIONS, in: 'names' });
    const near = await Promise.all(results.map(({ name }) => locate(lineage, name)));
    const choices = await this.choices(subject, near, (place) => [place]);
    const summary = this.at
      ? `Nothing was known as ${asCode(text)} at ${this.at}.`
      : `Nothing is known as ${asCode(text)}.`;
    return reply('declined', summary, { choices });
  }

  async interpret(): Promise<Asked> {
    const { question, about } = this;
    const { intent, sentence, subjects, pronoun } = this.understood;
    const [first] = subjects;
    if (!first) return this.read([]);
    if (pronoun && !about) throw new Declined(`Say what ${asCode(this.textOf(pronoun))} is: give its name.`);
    if (pronoun && about) return this.read([await locate(question.lineage, about)]);
    const typed = this.textOf(first);
    const text =
      intent === 'search' || intent === 'violations' ? typed : catalogNamed(question, intent, first, typed);
    if (text !== undefined) return this.read([], text);
    if ((first.places.length === 0 || sentence.says('X (place|schema)')) && isCatalog(question, first, typed))
      throw new Declined(`${asCode(typed)} is a catalog or schema. Ask that about one table in it.`);
    if (first.places.length === 0) return this.unknown(first);

    const lists = narrowed(question, intent, subjects);
    const places = lists.map(([place]) => place);
    // One word of a longer name is too little to go on, even where just one name has it.
    const isHint = ({ strength, cost }: Mention): boolean =>
      strength === 'plain' && cost % COST.slip >= COST.part;
    const open = lists.findIndex((list, index) => list.length > 1 || isHint(subjects[index]));
    const choices =
      open < 0 ? [] : await this.choices(subjects[open], lists[open], (place) => places.with(open, place));
    if (choices.length > 0) {
      const { length } = lists[open];
      const summary = `${asCode(this.textOf(subjects[open]))} ${length > 1 ? `may mean ${counted(length, 'thing')}. Choose one.` : 'is only a part of a name.'}`;
      return reply('ambiguous', summary, { choices, more_choices: length > MOST_CHOICES });
    }
    const corrections = subjects.flatMap((subject, index) =>
      subject.cost >= COST.slip
        ? { typed: this.textOf(subject), read: rootOf(question, places[index]).name }
        : [],
    );
    return this.read(places, undefined, corrections);
  }
}

export async function interpret(lineage: VisibleLineage, input: AskInput): Promise<Asked> {
  const parsed = await parse(lineage, input.q, input.at);
  const asked = await new Interpreter(parsed, input.about).interpret();
  const left = asked.status === 'declined' ? undefined : leftOver(parsed);
  if (left === undefined) return asked;
  const summary = `Ask cannot account for all of ${asCode(left)}, which may change the answer. Ask one thing in one short sentence.`;
  return reply('declined', summary, { examples: asked.reading ? [questionFor(asked.reading)] : EXAMPLES });
}
