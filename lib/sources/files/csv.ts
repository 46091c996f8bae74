import { pipeline } from 'node:stream';
import { CsvError, parse, type Info } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { MAX_RECORD, textOf, type TextFile } from './text';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_ENDS = ['\r\n', '\n', '\r'];
const MAX_HEADER_LINE = 20;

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

export interface CsvRow {
  line: number;
  /** Trimmed, and as many as the header has. */
  cells: string[];
}

/** Every way to read one of the first lines as a header, the earliest and widest first. */
export function possibleLayouts(start: string): CsvLayout[] {
  const escape = SPARK_ESCAPE.test(start) ? '\\' : '"';
  const padded = PADDED_QUOTE.test(start);
  return start.split(/\r\n|\n|\r/, MAX_HEADER_LINE).flatMap((line, index) =>
    DELIMITERS.map((delimiter): CsvLayout => {
      const [header = []] = parseText(line, { delimiter, trim: true, skip_records_with_error: true });
      return { header, headerLine: index + 1, delimiter, escape, regular: index === 0 && !padded };
    })
      .filter(({ header }) => header.length > 0)
      .sort((one, other) => other.header.length - one.header.length),
  );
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

/** The rows under the header. Empty rows, comments and repeats of the header are left out. */
export async function* csvRows(file: TextFile, layout: CsvLayout): AsyncGenerator<CsvRow> {
  const { header, headerLine, delimiter, escape } = layout;
  const width = header.findLastIndex((name) => name !== '') + 1;
  const parser = parse({
    delimiter,
    escape,
    record_delimiter: LINE_ENDS,
    comment: '#',
    comment_no_infix: true,
    trim: true,
    relax_column_count: true,
    max_record_size: MAX_RECORD,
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
      const cells = record.map((cell) => cell.trim());
      if (cells.every((cell) => cell === '') || cells.every((cell, at) => cell === header[at]?.trim()))
        continue;
      if (cells.length < width || cells.slice(header.length).some((cell) => cell !== '')) {
        throw new Error(`line ${line} has ${cells.length} cells, but the header has ${width}.`);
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
