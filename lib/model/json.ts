/** Parsed, JSON of tiny values takes up to fifty times its size, so its size alone is no bound. */
import { z } from 'zod';
import { Problem } from './errors';
import { formatCount } from './wording';

/** An object or a list counts as two, for what it costs. 32 MB of dense column lineage count about 3 million. */
const MAX_JSON_VALUES = 3_000_000;

/** Counts values by the punctuation that is met outside strings. */
export class JsonTally {
  private values = 0;

  constructor(
    private readonly subject: string,
    private readonly limit = MAX_JSON_VALUES,
  ) {}

  meet(mark: unknown): void {
    if (mark === ',') this.values++;
    else if (mark === '{' || mark === '[') this.values += 2;
    if (this.values <= this.limit) return;
    const limit = formatCount(this.limit);
    throw new Problem('too_large', `${this.subject} has more than ${limit} JSON values.`);
  }
}

export function parseBoundedJson(text: string, subject: string, limit = MAX_JSON_VALUES): unknown {
  if (2 * text.length > limit) {
    const tally = new JsonTally(subject, limit);
    for (let at = 0, inString = false; at < text.length; at++) {
      const character = text[at];
      if (character === '"') inString = !inString;
      else if (!inString) tally.meet(character);
      else if (character === '\\') at++;
    }
  }
  return JSON.parse(text);
}

/** Refuses a value of another shape with the place of its first fault, and nothing of the value. */
export function checkedAs<Shape extends z.ZodType>(
  shape: Shape,
  value: unknown,
  refusal: string,
): z.output<Shape> {
  const { data, error } = shape.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new Problem(
    'bad_input',
    `${refusal}: ${z.core.toDotPath(path).slice(0, 200) || 'JSON'}: ${message}.`,
  );
}
