import { pipeline } from 'node:stream';
import { CsvError, parse, type Info } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { MAX_RECORD, textOf, type TextFile } from './text';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_ENDS = ['\r\n', '\n', '\r'];
export const MAX_HEADER_LINE = 20;
/** A spreadsheet pads its rows to at most this. */
const MAX_SPARE_CELLS = 16_384;

/** Spark writes a quote inside a value as `\"`. In standard CSV, only a quote or the cell's end follows that. */
const SPARK_ESCAPE = /\\"[^",;|\t\r\n]/;
const PADDED_QUOTE = /[,;|\t] {2,}"[^"]/;

export interface CsvLayout {
  header: string[];
  /** Counted from 1. Titles and empty lines may come before it. */
  headerLine: number;
  delimiter: string;
  escape: '"' | '\\';
  /** Whether it looks as a program writes it: the header first, and no cells padded into columns. */
  regular: boolean;
}

/** Where one program's CSV is not standard. */
export interface CsvHabits {
  quote?: boolean;
  mend?: (record: string[]) => string[];
}

export interface CsvRow {
  line: number;
  /** Trimmed, and as many as the header has. */
  cells: string[];
}

/** Every way to read one of the first lines as two or more headings, the earliest and widest first. */
export function* possibleLayouts(start: string): Generator<CsvLayout> {
  const escape = SPARK_ESCAPE.test(start) ? '\\' : '"';
  const irregular = PADDED_QUOTE.test(start) || start.includes('\0');
  for (const [index, line] of start.split(/\r\n|\n|\r/, MAX_HEADER_LINE).entries()) {
    const place = { headerLine: index + 1, escape, regular: index === 0 && !irregular } as const;
    yield* DELIMITERS.map((delimiter) => ({ ...place, delimiter, header: cellsOf(line, delimiter) }))
      .filter(({ header }) => header.filter(Boolean).length > 1)
      .sort((one, other) => other.header.length - one.header.length);
  }
}

function cellsOf(line: string, delimiter: string): string[] {
  try {
    return parseText(line, { delimiter, trim: true })[0] ?? [];
  } catch {
    return [];
  }
}

async function* withoutLines(count: number, text: AsyncIterable<string>): AsyncGenerator<string> {
  // The lines were found in the file's head, so they are short.
  const lines = new RegExp(`^(?:[^\\r\\n]*(?:\\r\\n|\\n|\\r(?=[^\\n]))){${count}}`);
  let held: string | undefined = '';
  for await (const piece of text) {
    if (held === undefined) yield piece;
    else if (lines.test((held += piece))) {
      yield held.replace(lines, '');
      held = undefined;
    }
  }
}

/** The rows under the header. Empty rows, comments, code fences and repeats of the header are left out. */
export async function* csvRows(
  file: TextFile,
  layout: CsvLayout,
  { quote = true, mend = (record) => record }: CsvHabits = {},
): AsyncGenerator<CsvRow> {
  const { header, headerLine, delimiter, escape } = layout;
  const width = header.findLastIndex((name) => name !== '') + 1;
  const parser = parse({
    delimiter,
    escape,
    quote,
    record_delimiter: LINE_ENDS,
    // A column's name may start with it.
    comment: /column/i.test(header[0]) ? undefined : '#',
    comment_no_infix: true,
    trim: quote,
    relax_column_count: true,
    max_record_size: MAX_RECORD,
    // Empty cells do not count towards that size, so a row could have any number of them.
    ignore_last_delimiters: header.length + MAX_SPARE_CELLS,
    info: true,
  });
  const above = headerLine - 1;
  const records: AsyncIterable<{ record: string[]; info: Info }> = pipeline(
    withoutLines(above, textOf(file)),
    parser,
    () => undefined,
  );
  try {
    for await (const { record, info } of records) {
      const line = info.lines + above;
      const cells = mend(record).map((cell) => cell.trim());
      if (cells.every((cell) => cell === '') || cells.every((cell, at) => cell === header[at]?.trim()))
        continue;
      if (cells.join('') === '```') continue;
      if (cells.some((cell) => cell.includes('\0'))) throw new Error(`line ${line} has a NUL character.`);
      if (cells.length < width || cells.slice(header.length).some((cell) => cell !== '')) {
        throw new Error(`the header has ${width} cells, but line ${line} has ${cells.length}.`);
      }
      yield { line, cells: header.map((_, at) => cells[at] ?? '') };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Error(`line ${Number(error.lines) + above} ${faultOf(error)}`, { cause: error });
  }
}

function faultOf({ code }: CsvError): string {
  if (code === 'CSV_MAX_RECORD_SIZE') return `is in a row of more than ${MAX_RECORD} characters.`;
  if (code === 'CSV_QUOTE_NOT_CLOSED')
    return 'ends inside quotes: a quote is not closed, or the file is cut short.';
  return 'has a stray quote. Put the whole cell in quotes, and double each quote inside it.';
}
