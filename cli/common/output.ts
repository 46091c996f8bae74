import { once } from 'node:events';
import type { Gap } from '@/lib/answers/shapes/common';
import { asMarkdown } from '@/lib/server/exports/markdown';
import { asCsv, asJsonArray, type Cells, type Table } from '@/lib/server/exports/tabular';

export const FORMATS = ['table', 'json', 'csv', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

/** Names come from outside, and a control character in one could rewrite the terminal. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

/** Progress and messages, which are not results. */
export function tell(message: string): void {
  process.stderr.write(`${printableLines(message)}\n`);
}

/** Says so where only a part of a list was printed. `after` ends the sentence. */
export function tellListed(listed: number, matched: number, after = '.'): void {
  if (listed < matched) tell(`Listed: ${listed} of ${matched}${after}`);
}

const EXAMPLES_SHOWN = 5;

export function tellGaps(gaps: Gap[]): void {
  for (const { message, examples = [] } of gaps) {
    const pairs = examples
      .slice(0, EXAMPLES_SHOWN)
      .map(({ source, target }) => [source, target].filter(Boolean).join(' -> '));
    tell([`Gap: ${message}`, ...pairs].join('\n  '));
  }
}

function cellText(value: Cells[string]): string {
  if (typeof value === 'boolean') return value ? 'yes' : '';
  return printable(String(value ?? ''));
}

const ALIGNED_ROWS = 1000;

/** Joins short pages, so that a table that a person would read is aligned as one. */
async function* gathered(pages: Table['pages']): AsyncIterable<Cells[]> {
  let held: Cells[] = [];
  for await (const rows of pages) {
    held = held.concat(rows);
    if (held.length < ALIGNED_ROWS) continue;
    yield held;
    held = [];
  }
  if (held.length > 0) yield held;
}

/** Columns are as wide as the widest cell so far, so that nothing waits for the last row. */
async function* asText({ columns, pages }: Table): AsyncIterable<string> {
  const widths = columns.map(() => 0);
  let header = [columns.map((column) => column.toUpperCase())];
  for await (const rows of gathered(pages)) {
    const lines = [...header, ...rows.map((row) => columns.map((column) => cellText(row[column])))];
    for (const cells of lines) cells.forEach((cell, at) => (widths[at] = Math.max(widths[at], cell.length)));
    const padded = lines.map((cells) => cells.map((cell, at) => cell.padEnd(widths[at])).join('  '));
    yield `${padded.map((line) => line.trimEnd()).join('\n')}\n`;
    header = [];
  }
}

/** A file or a pipe gets names as they are, so that they can be read back. */
export async function printPieces(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const { stdout } = process;
  for await (const text of pieces)
    if (!stdout.write(stdout.isTTY ? printableLines(text) : text)) await once(stdout, 'drain');
}

/** Prints a result. As JSON it is `whole`, or without that the table's rows. */
export async function print(format: Format, table: Table, whole?: object): Promise<void> {
  const asJson = whole
    ? () => [`${JSON.stringify(whole, null, process.stdout.isTTY ? 2 : 0)}\n`]
    : asJsonArray;
  await printPieces({ table: asText, csv: asCsv, json: asJson, markdown: asMarkdown }[format](table));
}

/** The exit status of a command that ran, and found a fault in what it was given. */
export const FOUND_SOMETHING = 1;
export const FAILED = 2;
