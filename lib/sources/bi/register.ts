/** A model or workbook has only a name, which another may have too. This tells a new version from a namesake. */
import { z } from 'zod';
import { shortHash } from '@/lib/model/hash';
import { nodeKey } from '@/lib/model/names';
import type { InputFile } from '@/lib/sources/files/walk';
import { NO_METRICS } from '@/lib/sources/lakeview/facts';
import { plainText } from '@/lib/sources/lakeview/metric-names';
import type { Context, Reading } from '@/lib/sources/source';
import { factsOf, unreadIn, type Publication } from './facts';

const MAX_MARKS = 2000;

const entry = z.object({
  place: z.string(),
  /** Digests of its fields, and of the tables that it reads. */
  marks: z.array(z.string()),
  sources: z.array(z.string()),
  isWhole: z.boolean(),
  /** Its datasets. */
  parts: z.array(z.string()),
  consumers: z.array(z.string()),
});
type Entry = z.infer<typeof entry>;

export interface Candidate {
  input: InputFile;
  /** What messages call it: model, report or workbook. */
  noun: string;
  name: string;
  /** The path that it is known by. */
  place: string;
  /** What an edit mostly leaves alone, such as the names of its fields. */
  marks: string[];
  /** False if the file that heads it is not among them. */
  isWhole?: boolean;
  /** Its files were picked from among others. */
  isPart?: boolean;
  /** The node that keeps its entry, if it were to go by this name. */
  nodeOf(name: string): string;
}

const digestOf = (text: string): string => shortHash(text, 8);
const digestsOf = (texts: string[]): string[] => [...new Set(texts.map(digestOf))].sort().slice(0, MAX_MARKS);

function sharedShare(first: string[], second: string[]): number {
  const [own, fewest] = [new Set(first), Math.min(first.length, second.length)];
  return fewest === 0 ? 1 : second.filter((each) => own.has(each)).length / fewest;
}

/** Fit to stand between slashes in a name. */
export const partOfName = (text: string): string => plainText(text).replaceAll('/', '-') || 'Unnamed';

/** Those of one import. */
export class Register {
  private readonly taken = new Set<string>();

  constructor(private readonly context: Context) {}

  private async entryOf(node: string): Promise<Entry | undefined> {
    const { at } = this.context;
    const value = (await this.context.definitionsOf(node, at)).findLast((each) => each.at <= at)?.value;
    return value ? entry.safeParse(JSON.parse(value)).data : undefined;
  }

  /** `publish` gets the name that it is to go by, and gives what is to be stored under it. */
  async read(
    { input, noun, nodeOf, isPart, isWhole = true, ...candidate }: Candidate,
    publish: (name: string) => Promise<Publication>,
  ): Promise<Reading> {
    const [place, marks] = [digestOf(candidate.place), digestsOf(candidate.marks)];
    const plain = partOfName(candidate.name);
    const apart = `${plain}-${place}`;
    const [first, own] = [await this.entryOf(nodeOf(plain)), await this.entryOf(nodeOf(apart))];
    const isOther = first && first.place !== place && sharedShare(first.marks, marks) < 0.5;
    const isApart = own !== undefined || isOther || this.taken.has(nodeKey(nodeOf(plain)));
    const [name, earlier] = isApart ? [apart, own] : [plain, first];
    const node = nodeOf(name);
    this.taken.add(nodeKey(node));

    const publication = await publish(name);
    const unread = unreadIn(publication);
    const parts = publication.datasets.map((dataset) => nodeKey(dataset.name));
    const isOwn = new Set(parts);
    const read = publication.datasets.flatMap(({ derivation }) => derivation.reads.map(nodeKey));
    const sources = digestsOf(read.filter((key) => !isOwn.has(key)));
    const consumers = publication.consumers.map((consumer) => nodeKey(consumer.name));
    if ((isPart || (earlier?.isWhole && !isWhole)) && earlier?.parts.some((part) => !isOwn.has(part)))
      throw new Error(
        `it is only part of the ${noun} ${name}, and would end the lineage of the rest. Import its whole folder.`,
      );
    if (isApart) unread.unshift(`Another ${noun} is named ${plain}, so this one is kept apart as ${apart}.`);
    else if (earlier && earlier.place !== place && sharedShare(earlier.sources, sources) === 0)
      unread.unshift(
        `It replaces a ${noun} ${name} from another path, with the same fields but other sources. To keep both, rename one and import both again.`,
      );

    const kept = new Set(consumers);
    const removed = (earlier?.consumers ?? []).filter((each) => !kept.has(each));
    const withdrawn = removed.map((each) => ({ name: each, label: '', derivation: NO_METRICS }));
    const { at } = this.context;
    const facts = factsOf({ ...publication, consumers: [...publication.consumers, ...withdrawn] }, at);
    const value = JSON.stringify({ place, marks, sources, isWhole, parts, consumers } satisfies Entry);
    facts.attributes = facts.attributes.filter((each) => each.name !== 'definition');
    facts.attributes.push({ node, name: 'definition', value, at });
    return { input, records: parts.length + consumers.length, facts, unread };
  }
}
