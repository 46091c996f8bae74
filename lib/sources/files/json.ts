import { JSONParser, TokenType } from '@streamparser/json';
import { messageOf, Problem } from '@/lib/model/errors';
import { JsonTally, parseBoundedJson } from '@/lib/model/json';
import { MAX_RECORD } from './text';

export interface JsonRecord {
  value: unknown;
  /** Counted from 1. */
  position: number;
  /** Where it ends. */
  line: number;
}

/** A longer line is handed on in parts. */
const MAX_WHOLE_LINE = 2 ** 22;

/** The text cut after each line feed, a list for each piece. */
async function* linesOf(text: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string[]> {
  let held = '';
  for await (const piece of text) {
    const lines: string[] = [];
    let start = 0;
    for (let end; (end = piece.indexOf('\n', start) + 1) > 0; start = end) {
      lines.push(held + piece.slice(start, end));
      held = '';
    }
    held += piece.slice(start);
    if (held.length > MAX_WHOLE_LINE) {
      lines.push(held);
      held = '';
    }
    yield lines;
  }
  yield [held];
}

/** The object that has a line to itself, and any comma after it. */
function objectOn(line: string): { value: unknown; after: string } | undefined {
  const end = line.lastIndexOf('}') + 1;
  const after = line.slice(end);
  if (!/^\s*\{/.test(line) || !/^,?\s*$/.test(after)) return undefined;
  try {
    return { value: parseBoundedJson(line.slice(0, end), 'a line'), after };
  } catch {
    // The streaming parser finds the fault too, and says where.
    return undefined;
  }
}

/** The items of an array, or else the values that follow one another, as in JSON Lines. */
export async function* jsonRecords(
  text: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<JsonRecord> {
  const ready: JsonRecord[] = [];
  let parser: JSONParser | undefined;
  let [line, position, pending] = [1, 0, 0];
  let tally = new JsonTally('record 1');
  let [depth, startsLine] = [0, true];
  let whole: ReturnType<typeof objectOn>;

  function open(isArray: boolean): JSONParser {
    const opened = new JSONParser({ paths: [isArray ? '$.*' : '$'], keepStack: false, separator: '' });
    depth = isArray ? -1 : 0;
    opened.onToken = ({ token, value }) => {
      if (token === TokenType.STRING) return;
      tally.meet(value);
      if (value === '{' || value === '[') depth++;
      else if (value === '}' || value === ']') depth--;
    };
    opened.onValue = ({ value }) => {
      ready.push({ value: whole ? whole.value : value, position: ++position, line });
      pending = 0;
      tally = new JsonTally(`record ${position + 1}`);
    };
    return opened;
  }

  for await (const parts of linesOf(text)) {
    for (const part of parts) {
      if (part.trim() !== '') parser ??= open(part.trimStart().startsWith('['));
      // JSON.parse is many times faster. The streaming parser gets a stand-in, and still checks what lies between.
      whole = depth === 0 && startsLine ? objectOn(part) : undefined;
      try {
        parser?.write(whole ? `{}${whole.after}` : part);
      } catch (error) {
        if (error instanceof Problem) throw error;
        // The parser quotes the misplaced value in brackets, and it may be personal data.
        const [fault] = messageOf(error).split(/ at | in state| \(/);
        throw new Error(`line ${line} is not valid JSON: ${fault}.`, { cause: error });
      }
      if ((pending += whole ? 0 : part.length) > MAX_RECORD) {
        throw new Problem('too_large', `record ${position + 1} has more than ${MAX_RECORD} characters.`);
      }
      startsLine = part.endsWith('\n');
      if (startsLine) line++;
      if (ready.length > 0) for (const record of ready.splice(0)) yield record;
    }
  }
  try {
    parser?.end();
  } catch (error) {
    throw new Error(`the JSON is cut short: it ends at line ${line}, unfinished.`, { cause: error });
  }
}

/** Refuses a list that was cut between two items, which DuckDB would take for a whole one. */
export async function requireClosedList(text: AsyncIterable<string>): Promise<void> {
  let last: string | undefined;
  for await (const piece of text) {
    const trimmed = piece.trim();
    if (trimmed === '') continue;
    if (last === undefined && !trimmed.startsWith('[')) return;
    last = trimmed.at(-1);
  }
  if (last !== ']') throw new Error('the JSON is cut short: its list is not closed.');
}
