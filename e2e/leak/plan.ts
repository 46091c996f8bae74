/** Learns, as an admin, which requests are worth making: each answer supplies the values for the next. */
import PQueue from 'p-queue';
import { isDeclaredInApp } from '@/lib/model/declared';
import { groupBy } from '@/lib/model/multimap';
import { formatName } from '@/lib/model/names';
import { formatTime } from '@/lib/model/time';
import { thorough } from '@/test/support/thorough';
import { CHECK_PATH, CHECKED_SQL } from './check';
import { ASK_PATH, ASKED } from './english';
import { day, VISIBLE_TABLE } from './lakehouse';
import { isMarked, KINDS, kindsIn, marker, STEM } from './markers';
import {
  type Call,
  type Caller,
  choicesOf,
  outletOf,
  permits,
  type Query,
  type Route,
  send,
  titleOf,
} from './routes';

export interface Answered extends Call {
  body: string;
  /** A viewer gets an answer to it, so no thinning may leave it out. */
  isRichest?: boolean;
}

type Fields = Record<string, unknown>;

const queue = new PQueue({ concurrency: 4 });
export const each = <Item, Result>(items: Item[], work: (item: Item) => Promise<Result>) =>
  Promise.all(items.map((item) => queue.add(() => work(item), { throwOnTimeout: true })));

/** For each route in each format, beside those that show a kind of secret first. So time is linear in the routes. */
const MOST_CALLS = thorough ? 80 : 8;
/** An optional parameter is tried with this many of the words, beside those that a route's own answer holds. */
const MOST_WORDS = thorough ? 12 : 3;
/** A time is tried on this many calls, since the past has secrets of its own. Any other choice, on `MOST_WORDS`. */
const MOST_TIMED = thorough ? 12 : 6;
/** A route that changes something is tried with one in this many of the secret names, the next route with others. */
const ONE_NAME_IN = thorough ? 1 : 6;
/** The values of the parameters that take a time. The first is for where one is required. */
const TIMES: Record<string, number[]> = { at: [10.2, 8.5, 4.5], since: [2, 7], from: [1], to: [9] };

const WORD_OF_A_NAME = new RegExp(`${STEM}\\w+|\\bid$`, 'g');

const timesFor = (name: string) => TIMES[name].map((number) => formatTime(day(number)));

export function evenly<Item>(items: Item[], most: number): Item[] {
  const step = Math.max(1, items.length / most);
  return Array.from({ length: Math.min(most, items.length) }, (_, index) => items[Math.floor(index * step)]);
}

const isTime = (text: string) => /^\d{4}-\d\d-\d\dT/.test(text);

function objectsIn(body: string): Fields[] {
  const found: Fields[] = [];
  if (!/^[[{]/.test(body)) return found;
  JSON.parse(body, (_, value) => (value && typeof value === 'object' && found.push(value), value));
  return found;
}

/** Names, ids and labels: no sentences, links or times. */
function wordsIn(objects: Fields[]): string[] {
  const texts = objects.flatMap(Object.values).filter((value) => typeof value === 'string');
  return [...new Set(texts.filter((text) => /^(?!https:)\S+$/.test(text) && !isTime(text)))];
}

const valuesOf = ({ name, schema }: Route['parameters'][number]) =>
  name in TIMES ? timesFor(name) : choicesOf(schema);

const named = (route: Route, required: boolean, free: boolean) =>
  route.parameters.filter((each) => each.required === required && (valuesOf(each).length === 0) === free);

/** Ways to fill what is required: one word in each place, or the fields of an object that has them all. */
function basesOf(route: Route, words: string[], objects: Fields[]): Query[] {
  const fixed = Object.fromEntries(
    named(route, true, false).map((each) => [each.name, `${valuesOf(each)[0]}`]),
  );
  const keys = named(route, true, true).map(({ name }) => name);
  const fill = (value: (key: string) => string) => ({
    ...fixed,
    ...Object.fromEntries(keys.map((key) => [key, value(key)])),
  });
  if (keys.length === 0) return [fixed];
  const whole = objects.filter((object) => keys.every((key) => typeof object[key] === 'string'));
  const fromObjects = whole.map((object) =>
    fill((key) => formatName(`${object[key]}`, (object[`${key}_column`] as string | undefined) ?? null)),
  );
  return keys.length > 1 && whole.length > 0
    ? fromObjects
    : [...fromObjects, ...words.map((word) => fill(() => word))];
}

/** Of the calls that the viewer gets an answer to, the one in which the admin saw the most kinds of secret. */
export async function richest(viewer: Caller, calls: Answered[]): Promise<Answered | undefined> {
  const innocent = calls.filter((call) => !isMarked(titleOf(call)));
  for (const call of innocent.sort((a, b) => kindsIn(b.body).length - kindsIn(a.body).length))
    if ((await send(viewer, call)).status === 200) return call;
}

const withEach = ({ route, query }: Call, name: string, values: unknown[]): Call[] =>
  values.map((value) => ({ route, query: { ...query, [name]: `${value}` } }));

/** Where a parameter takes several names: the best with a visible and with a secret one, in every format. */
function withLists(best: Call, bases: Call[]): Call[] {
  const { route } = best;
  const formats = route.parameters.filter(({ name }) => name === 'format').flatMap(valuesOf);
  return named(route, true, true)
    .filter(({ schema }) => schema.type === 'array')
    .flatMap(({ name }) => {
      const kinds = groupBy(bases, (call) => isMarked(titleOf(call)));
      return [...kinds.values()]
        .flatMap((calls) => evenly(calls, 2))
        .map((other) => ({
          route,
          query: { ...best.query, [name]: [best.query[name], other.query[name]].flat() },
        }));
    })
    .flatMap((call) => [call, ...withEach(call, 'format', formats)]);
}

/** Every call that is the first to show a kind of secret or to use a set of parameters, and some of the rest. */
function thinned(calls: Answered[]): Answered[] {
  const seen = new Set<string>();
  const firsts = calls.filter((call) => {
    const shape = Object.entries(call.query).map(([name, value]) => [
      name,
      typeof value,
      isMarked(`${value}`),
    ]);
    const { size } = seen;
    const sent = kindsIn(titleOf(call));
    const shown = kindsIn(call.body).filter((kind) => !sent.includes(kind));
    // What a question about something visible shows is worth a call of its own.
    for (const news of [`${shape}`, ...shown.map((kind) => `${kind} ${isMarked(titleOf(call))}`)])
      seen.add(news);
    return seen.size > size || call.isRichest;
  });
  return [...new Set([...firsts, ...evenly(calls, MOST_CALLS)])];
}

class Planner {
  readonly kept: Answered[] = [];
  private readonly tried = new Set<string>();
  private readonly bodies = new Set<string>();
  /** Most words name nothing, which one route is enough to learn. */
  private readonly nameless = new Set<unknown>();

  constructor(private readonly admin: Caller) {}

  /** Keeps those that are answered, if they name a secret or their answer is new. */
  async try(calls: Call[]): Promise<Answered[]> {
    const fresh = calls
      .filter(({ query }) => !this.nameless.has(query.node))
      .filter((call) => !this.tried.has(titleOf(call)) && this.tried.add(titleOf(call)));
    const replies = await each(fresh, async (call) => ({ ...call, ...(await send(this.admin, call)) }));
    for (const { query, body } of replies)
      if (Object.keys(query).join() === 'node' && body.includes('Nothing is known as'))
        this.nameless.add(query.node);
    const kept = replies.filter((reply) => {
      const gist = reply.route.path + reply.body.replace(/"(at|since|from|as_of)":"\d{4}-[^"]*"/g, '');
      const isNew = !this.bodies.has(gist) && this.bodies.add(gist);
      return reply.status === 200 && (isNew || isMarked(titleOf(reply)));
    });
    this.kept.push(...kept);
    return kept;
  }
}

/** Every reading call that a restricted user should be tried with. */
async function planReads(admin: Caller, viewer: Caller, routes: Route[]): Promise<Answered[]> {
  const planner = new Planner(admin);
  let [words, objects] = [[STEM, ...KINDS.map(marker)], [] as Fields[]];
  for (let found = true; found;) {
    found = false;
    for (const route of routes) {
      const kept = await planner.try(basesOf(route, words, objects).map((query) => ({ route, query })));
      found ||= kept.length > 0;
    }
    objects = planner.kept.flatMap(({ body }) => objectsIn(body));
    words = [...new Set([...words, ...wordsIn(objects)])];
  }

  for (const route of routes) {
    const bases = planner.kept.filter((call) => call.route === route);
    const best = await richest(viewer, bases);
    if (best) best.isRichest = true;
    const innocent = bases.filter((call) => !isMarked(titleOf(call)));
    for (const parameter of route.parameters) {
      const some = evenly(innocent, parameter.name in TIMES ? MOST_TIMED : MOST_WORDS);
      const varied = [...(best ? [best] : []), ...some, ...bases.slice(-1)];
      const others = valuesOf(parameter).filter((choice) => choice !== parameter.schema.default);
      await planner.try(varied.flatMap((call) => withEach(call, parameter.name, others)));
    }
    if (best) await planner.try(withLists(best, bases));
    const free = named(route, false, true).map(({ name }) => name);
    for (const name of best ? free : []) {
      const own = wordsIn(objectsIn(best!.body));
      const some = [STEM, ...evenly(own, 3 * MOST_WORDS), ...evenly(words, MOST_WORDS)];
      const narrowed = await planner.try(withEach(best!, name, some));
      // Where nothing is required, the parameters are the way down, as in a tree.
      for (const call of bases.length === 1 ? evenly(narrowed, MOST_WORDS) : [])
        await planner.try(
          free.flatMap((next) =>
            next === name ? [] : withEach(call, next, evenly(wordsIn(objectsIn(call.body)), MOST_WORDS)),
          ),
        );
    }
  }
  return [...groupBy(planner.kept, outletOf).values()].flatMap(thinned);
}

export interface Plan {
  reads: Answered[];
  /** Calls that the admin did not try: they change something, or no restricted role may make them. */
  others: Call[];
}

export async function plan(
  admin: Caller,
  viewer: Caller,
  routes: Route[],
  restrictedRoles: string[],
): Promise<Plan> {
  const isRead = (route: Route) => route.method === 'GET' && permits(route, restrictedRoles);
  const reads = await planReads(
    admin,
    viewer,
    routes.filter((route) => isRead(route) && route.path !== ASK_PATH),
  );
  const names = new Set(reads.flatMap(({ body }) => objectsIn(body)).map(({ name }) => `${name}`));
  const texts = [...names].filter((name) => /[.:]/.test(name));
  const alike = groupBy(texts.filter(isMarked), (text) => text.replace(WORD_OF_A_NAME, '*'));
  // Of the secret names that differ only in their words, each route takes the next.
  const someFor = (turn: number) => [
    ...Array.from(alike.values(), (names) => names[turn % names.length]).filter(
      (_, index) => (index + turn) % ONE_NAME_IN === 0,
    ),
    ...texts.filter((text) => !isMarked(text)).slice(0, 3),
    ...texts.filter(isDeclaredInApp),
    VISIBLE_TABLE,
  ];
  for (const route of routes.filter(({ path }) => path === CHECK_PATH))
    reads.push(...CHECKED_SQL.map((about) => ({ route, query: {}, about, body: '' })));
  for (const route of routes.filter(({ path }) => path === ASK_PATH)) {
    const queries: Query[] = [
      ...ASKED.map((q) => ({ q })),
      ...someFor(0).map((about) => ({ q: 'what feeds it', about })),
    ];
    reads.push(
      ...(await each(queries, async (query) => ({ route, query, ...(await send(admin, { route, query })) }))),
    );
  }
  const others = routes
    .filter((route) => !isRead(route) && route.path !== CHECK_PATH)
    .flatMap((route, turn) =>
      someFor(turn)
        .slice(0, permits(route, restrictedRoles) ? Infinity : 1)
        .map((about) => ({
          route,
          query: basesOf(route, [about], [])[0],
          about,
        })),
    );
  return { reads, others };
}
