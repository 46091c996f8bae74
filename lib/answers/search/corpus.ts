import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { z } from 'zod';
import type { Asking } from '@/lib/answers/asking';
import { datasetsIn, readBodies } from '@/lib/answers/derivations';
import type { SearchedText } from '@/lib/answers/shapes/search';
import type { Timeline } from '@/lib/graph/timeline';
import { attributeNamed } from '@/lib/model/attributes';
import { chunksOf } from '@/lib/model/chunks';
import { derivation, rowsOf, type Derivation } from '@/lib/model/derivation';
import { groupBy } from '@/lib/model/multimap';
import type { Instant } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import type { Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { Lexicon, type Passages } from './lexicon';
import { passagesOfAttribute, passagesOfColumn, TEXT_OF_ATTRIBUTE } from './passages';

const TIMES_KEPT = 4;
const BODIES_AT_ONCE = 4000;

const describedRow = z.object({ node_id: z.number(), name: z.string(), value: z.string().nullable() });

/** The value of one attribute. */
export interface Description {
  /** With its author. */
  name: string;
  in: SearchedText;
  digest: string;
  passages: Passages;
}

/** Those columns of a derivation that have the same gaps, with what decides who may read them. */
interface Expressions {
  datasets: string[];
  gaps: string[];
  passages: Passages;
}

/** All that can be searched at one time in one version of the store, for all viewers. It is not masked. */
export interface Corpus {
  lexicon: Lexicon;
  version: number;
  at: Instant;
  /** By node, not canonical. */
  descriptions: ReadonlyMap<number, Description[]>;
  /** By link, of the derivations that had not ended by then. */
  expressions: ReadonlyMap<number, Expressions[]>;
}

async function readDescriptions(
  store: Reader,
  base: Corpus,
  { version, at }: Pick<Corpus, 'version' | 'at'>,
): Promise<Corpus['descriptions']> {
  const parameters = { since: base.version, before: base.at, version, at };
  let changed: Map<number, Description[]> | undefined;
  for await (const rows of store.rows(statement('queries/search/described'), parameters)) {
    for (const row of rows) {
      const { node_id, name, value } = describedRow.parse(row);
      const held = (changed ?? base.descriptions).get(node_id) ?? [];
      const digest = value === null ? undefined : hash('md5', value, 'base64');
      // An import states every value again.
      if (held.find((each) => each.name === name)?.digest === digest) continue;
      const next = held.filter((each) => each.name !== name);
      if (value !== null && digest) {
        const passages = base.lexicon.pack(passagesOfAttribute(attributeNamed(name), value));
        next.push({ name, in: TEXT_OF_ATTRIBUTE[attributeNamed(name)], digest, passages });
      }
      (changed ??= new Map(base.descriptions)).set(node_id, next);
      await pause();
    }
  }
  return changed ?? base.descriptions;
}

function expressionsOf(whole: Derivation, lexicon: Lexicon): Expressions[] {
  const datasets = datasetsIn(whole);
  return Array.from(
    groupBy(whole.columns, (column) => rowsOf(whole, column).gaps),
    ([gaps, columns]) => ({
      datasets,
      gaps,
      passages: lexicon.pack(columns.flatMap((column) => passagesOfColumn(whole, column))),
    }),
  );
}

/** A link's derivation never changes, so only those that `base` lacks are read. */
async function readExpressions(
  store: Reader,
  base: Corpus,
  { derivations }: Timeline,
  at: Instant,
): Promise<Corpus['expressions']> {
  const wanted = new Set(derivations.link.filter((_, span) => at < derivations.to[span]));
  const missing = [...wanted].filter((link) => !base.expressions.has(link));
  if (missing.length === 0) return base.expressions;
  const expressions = new Map([...base.expressions].filter(([link]) => wanted.has(link)));
  for (const links of chunksOf(missing, BODIES_AT_ONCE)) {
    for (const [link, body] of await readBodies(store, links)) {
      expressions.set(link, expressionsOf(derivation.parse(JSON.parse(body)), base.lexicon));
      await pause();
    }
  }
  return expressions;
}

/** Makes each corpus from an earlier one, so that a batch or another time costs only what differs. */
class Follower {
  private present: Corpus = {
    lexicon: new Lexicon(),
    version: 0,
    at: 0,
    descriptions: new Map(),
    expressions: new Map(),
  };
  private readonly past = new LRUCache<Instant, Corpus>({ max: TIMES_KEPT });
  private readonly readings = new PQueue({ concurrency: 1 });

  read(question: Asking, store: Reader): Promise<Corpus> {
    return this.readings.add(() => this.catchUp(question, store), { throwOnTimeout: true });
  }

  private async catchUp({ lineage, at, isNow }: Asking, store: Reader): Promise<Corpus> {
    const base = (isNow ? undefined : this.past.get(at)) ?? this.present;
    const { version } = lineage.head;
    const [descriptions, expressions] = await Promise.all([
      readDescriptions(store, base, { version, at }),
      readExpressions(store, base, lineage.timeline, at),
    ]);
    const corpus = { lexicon: base.lexicon, version, at, descriptions, expressions };
    if (isNow || this.present.version === 0) this.present = corpus;
    if (!isNow) this.past.set(at, corpus);
    return corpus;
  }
}

const followers = new WeakMap<Timeline, Follower>();

/** Read once for each version of the store and time, and so not for each keystroke. */
export function corpusOf(question: Asking): Promise<Corpus> {
  const { lineage, moment, at, isNow } = question;
  const follower = followers.get(lineage.timeline) ?? new Follower();
  followers.set(lineage.timeline, follower);
  return lineage.shared(`corpus ${moment.version} ${isNow ? 'now' : at}`, (store) =>
    follower.read(question, store),
  );
}
