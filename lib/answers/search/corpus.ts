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
import { mapInTurns, pause } from '@/lib/model/turns';
import type { Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';
import { Lexicon, type Passages } from './lexicon';
import { passagesOfAttribute, passagesOfColumn, TEXT_OF_ATTRIBUTE } from './passages';
import { TextIndex } from './text-index';

const TIMES_KEPT = 4;
const BODIES_AT_ONCE = 4000;
/** The index is cleared of the texts that no longer hold each time that it has grown by this factor. */
const GROWTH_BETWEEN_CLEARINGS = 1.25;

const describedRow = z.object({ node_id: z.number(), name: z.string(), value: z.string().nullable() });

interface Said {
  /** Not canonical. */
  node: number;
  in: SearchedText;
  isOfColumns: boolean;
  passages: Passages;
}

/** The value of one attribute. */
export interface Description extends Said {
  /** With its author. */
  name: string;
  digest: string;
}

/** Those columns of a derivation that have the same gaps, with what decides who may read them. */
export interface Expressions extends Said {
  link: number;
  datasets: string[];
  gaps: string[];
}

export type Text = Description | Expressions;

/** The attributes at one time in one version of the store. */
interface Described {
  version: number;
  at: Instant;
  /** By node, not canonical. */
  descriptions: readonly (Description[] | undefined)[];
}

/** All that can be searched at one time in one version of the store, for all viewers. It is not masked. */
export interface Corpus extends Described {
  /** Has the descriptions and the derivations that had not ended by then, among texts of other times and versions. */
  index: TextIndex<Text>;
}

function expressionsOf(node: number, link: number, whole: Derivation, lexicon: Lexicon): Expressions[] {
  const datasets = datasetsIn(whole);
  return Array.from(
    groupBy(whole.columns, (column) => rowsOf(whole, column).gaps),
    ([gaps, columns]) => {
      const passages = lexicon.pack(columns.flatMap((column) => passagesOfColumn(whole, column)));
      return { node, in: 'expression', isOfColumns: true, passages, link, datasets, gaps };
    },
  );
}

const derivationsFrom = ({ derivations }: Timeline, at: Instant): Int32Array =>
  derivations.link.filter((_, span) => at < derivations.to[span]);

/** Makes each corpus from an earlier one, so that a batch or another time costs only what differs. */
class Follower {
  private readonly lexicon = new Lexicon();
  private index = new TextIndex<Text>(this.lexicon);
  private sizeWhenCleared = 0;
  /** The links whose derivations are in the index. */
  private derived = new Set<number>();
  private present: Described = { version: 0, at: 0, descriptions: [] };
  private readonly past = new LRUCache<Instant, Described>({ max: TIMES_KEPT });
  private readonly readings = new PQueue({ concurrency: 1 });

  constructor(private readonly timeline: Timeline) {}

  read(question: Asking, store: Reader): Promise<Corpus> {
    return this.readings.add(() => this.catchUp(question, store), { throwOnTimeout: true });
  }

  private async catchUp({ lineage, at, isNow }: Asking, store: Reader): Promise<Corpus> {
    const base = (isNow ? undefined : this.past.get(at)) ?? this.present;
    const { version } = lineage.head;
    const described = { version, at, descriptions: await this.readDescriptions(store, base, version, at) };
    if (isNow || this.present.version === 0) this.present = described;
    if (!isNow) this.past.set(at, described);
    await this.readExpressions(store, at);
    if (this.index.size > GROWTH_BETWEEN_CLEARINGS * this.sizeWhenCleared) await this.clear();
    return { ...described, index: this.index };
  }

  private async readDescriptions(
    store: Reader,
    base: Described,
    version: number,
    at: Instant,
  ): Promise<Described['descriptions']> {
    const parameters = { since: base.version, before: base.at, version, at };
    const descriptions = [...base.descriptions];
    for await (const rows of store.rows(statement('queries/search/described'), parameters)) {
      for (const row of rows) {
        const { node_id: node, name, value } = describedRow.parse(row);
        const held = descriptions[node] ?? [];
        const digest = value === null ? undefined : hash('md5', value, 'base64');
        // An import states every value again.
        if (held.find((each) => each.name === name)?.digest === digest) continue;
        const next = held.filter((each) => each.name !== name);
        if (value !== null && digest) {
          const attribute = attributeNamed(name);
          const passages = this.lexicon.pack(passagesOfAttribute(attribute, value));
          const isOfColumns = attribute.includes('column');
          const description = { node, in: TEXT_OF_ATTRIBUTE[attribute], isOfColumns, passages, name, digest };
          next.push(description);
          this.index.add(description);
        }
        descriptions[node] = next;
        await pause();
      }
    }
    return descriptions;
  }

  /** A link's derivation never changes, so each is read once. */
  private async readExpressions(store: Reader, at: Instant): Promise<void> {
    const missing = new Set(derivationsFrom(this.timeline, at).filter((link) => !this.derived.has(link)));
    for (const links of chunksOf([...missing], BODIES_AT_ONCE)) {
      for (const [link, body] of await readBodies(store, links)) {
        const [node, whole] = [this.timeline.links.target[link], derivation.parse(JSON.parse(body))];
        for (const each of expressionsOf(node, link, whole, this.lexicon)) this.index.add(each);
        this.derived.add(link);
        await pause();
      }
    }
  }

  /** Makes a new index, since a corpus that was given out may need all of the old one. */
  private async clear(): Promise<void> {
    const kept = [this.present, ...this.past.values()];
    const wanted = derivationsFrom(this.timeline, Math.min(...kept.map(({ at }) => at)));
    this.derived = new Set(wanted.filter((link) => this.derived.has(link)));
    const texts = this.index.texts.filter((text) =>
      'link' in text
        ? this.derived.has(text.link)
        : kept.some(({ descriptions }) => descriptions[text.node]?.includes(text)),
    );
    if (texts.length < this.index.texts.length) {
      this.index = new TextIndex(this.lexicon);
      await mapInTurns(texts, (text) => this.index.add(text));
    }
    this.sizeWhenCleared = this.index.size;
  }
}

const followers = new WeakMap<Timeline, Follower>();

/** Read once for each version of the store and time, and so not for each keystroke. */
export function corpusOf(question: Asking): Promise<Corpus> {
  const { lineage, moment, at, isNow } = question;
  const follower = followers.get(lineage.timeline) ?? new Follower(lineage.timeline);
  followers.set(lineage.timeline, follower);
  return lineage.shared(`corpus ${moment.version} ${isNow ? 'now' : at}`, (store) =>
    follower.read(question, store),
  );
}
