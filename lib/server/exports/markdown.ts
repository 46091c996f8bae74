import { asCode } from '@/lib/answers/describe';
import type { Stamp } from '@/lib/answers/shapes/common';
import type { Cells, Table } from './tabular';

/** Text goes in a code span, where a name can be neither a link, nor HTML, nor a mention. */
export function cellOf(value: Cells[string]): string {
  if (typeof value === 'boolean') return value ? 'yes' : '';
  if (typeof value === 'number' || !value) return String(value ?? '');
  return asCode(value.replace(/\s/g, ' ')).replace(/(\\*)\|/g, '$1$1\\|');
}

export const lineOf = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;

/** An answer in one line, its time and its gaps. */
export function reportHead({ summary, at, gaps }: Stamp & { summary: string }): string {
  const paragraph = (text: string): string => `${text.replace(/\s/g, ' ')}\n`;
  const list = gaps.map(({ message }) => `- ${paragraph(message)}`).join('');
  return `${paragraph(summary)}\nAs of ${at}.\n${list && `\n${list}`}`;
}

/** A table, under a heading if one is given; nothing where there are no rows. */
export async function* asMarkdown({ columns, pages }: Table, heading?: string): AsyncIterable<string> {
  const titles =
    lineOf(columns.map((column) => column.replaceAll('_', ' '))) + lineOf(columns.map(() => '---'));
  let before = (heading === undefined ? '' : `\n### ${heading}\n\n`) + titles;
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    yield before + rows.map((row) => lineOf(columns.map((column) => cellOf(row[column])))).join('');
    before = '';
  }
}
