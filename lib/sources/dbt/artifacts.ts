/** dbt's JSON files, read an entry at a time: most of a manifest is of no use here. */
import { JSONParser, TokenType } from '@streamparser/json';
import { z } from 'zod';
import { messageOf, Problem } from '@/lib/model/errors';
import { checkedAs, JsonTally } from '@/lib/model/json';
import { tryParseTime } from '@/lib/model/time';
import { MAX_RECORD, textOf, type Head } from '@/lib/sources/files/text';

export type Artifact = 'manifest' | 'catalog' | 'run-results';

const MAX_CHARACTERS = 2 ** 30;
const MAX_DEPTH = 100;
const VERSION =
  /"dbt_schema_version"\s*:\s*"https:\\?\/\\?\/schemas\.getdbt\.com\\?\/dbt\\?\/(manifest|catalog|run-results)\\?\//;
/** Where a tool has moved its keys, a manifest's metadata may come long after its start. */
const MANIFEST_START = /^\s*\{\s*(?:"child_map"\s*:|"nodes"\s*:\s*\{\s*"\w+\.[^]*"resource_type"\s*:)/;
const FIRST_KEY = /^\s*\{\s*"(?:metadata|nodes|sources|results|args|errors|elapsed_time)"/;

export function artifactIn({ start }: Head): Artifact | undefined {
  if (MANIFEST_START.test(start)) return 'manifest';
  return FIRST_KEY.test(start) ? (VERSION.exec(start)?.[1] as Artifact | undefined) : undefined;
}

/** dbt writes null, an empty text or nothing at all. */
export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined);

export const time = z.string().transform(tryParseTime).pipe(z.number('must be an ISO 8601 time').min(0));

export const metadata = z.object({ generated_at: time, invocation_id: optionalText });

/** Throws what is wrong with a part of the file, but never its value. */
export function parsed<Shape extends z.ZodType>(
  shape: Shape,
  value: unknown,
  where: string,
): z.output<Shape> {
  return checkedAs(shape, value, `${where} is not as dbt writes it`);
}

interface Entry {
  section: string;
  key: string;
  value: unknown;
}

/** Each member of the objects or lists under these keys. */
async function* entriesOf({ file }: Head, sections: string[]): AsyncGenerator<Entry> {
  const ready: Entry[] = [];
  const parser = new JSONParser({ paths: ['$.*.*'], keepStack: false });
  const subject = 'one of its entries';
  let [depth, characters, lastEntry] = [0, 0, 0];
  let tally = new JsonTally(subject);
  parser.onToken = ({ token, value }) => {
    if (token === TokenType.STRING) return;
    tally.meet(value);
    if (value === '}' || value === ']') depth--;
    else if ((value === '{' || value === '[') && ++depth > MAX_DEPTH)
      throw new Problem('too_large', `it is nested over ${MAX_DEPTH} deep.`);
  };
  parser.onValue = ({ key, value, stack }) => {
    const section = String(stack[1].key);
    if (sections.includes(section)) ready.push({ section, key: String(key), value });
    [tally, lastEntry] = [new JsonTally(subject), characters];
  };
  for await (const piece of textOf(file)) {
    if ((characters += piece.length) > MAX_CHARACTERS) throw new Problem('too_large', 'it is over 1 GB.');
    if (characters - lastEntry > MAX_RECORD) throw new Problem('too_large', `${subject} is over 32 MB.`);
    try {
      parser.write(piece);
    } catch (error) {
      if (error instanceof Problem) throw error;
      const [fault] = messageOf(error).split(/ at | in state| \(/);
      throw new Error(`it is not valid JSON: ${fault}.`, { cause: error });
    }
    yield* ready.splice(0);
  }
  if (!parser.isEnded) throw new Error('the JSON is cut short.');
}

/** Hands each entry to the reader of its section, and gives the entries of the small sections as objects. */
export async function readArtifact(
  head: Head,
  readers: Record<string, (value: unknown, key: string) => unknown>,
): Promise<Record<'metadata' | 'args', unknown>> {
  const small: Record<string, [string, unknown][]> = { metadata: [], args: [] };
  for await (const { section, key, value } of entriesOf(head, Object.keys({ ...small, ...readers }))) {
    if (section in readers) readers[section](value, key);
    else small[section].push([key, value]);
  }
  return { metadata: Object.fromEntries(small.metadata), args: Object.fromEntries(small.args) };
}
