/** Cuts a `.dsx` into its top-level sections without decoding them, since most of a file is of no use. */
import { Problem } from '@/lib/model/errors';
import { MAX_ASSET_BYTES } from './records';

export const MARKER = '=+=+=+=';

export interface Section {
  type: string;
  line: number;
  /** Whole lines, one character for each byte. */
  pieces: string[];
}

const LANDMARK =
  /=\+=\+=\+=[ \t]*(?=[\r\n])|(BEGIN|END) (HEADER|DS(?!RECORD|SUBRECORD)[A-Z]+)[ \t]*(?=[\r\n])/g;

function tooLarge(what: string): Problem {
  return new Problem('too_large', `${what} is over ${MAX_ASSET_BYTES / 2 ** 20} MB long.`);
}

export function lineEndOf(text: string): string {
  return text.includes('\n') ? '\n' : '\r';
}

async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let rest = '';
  let lineEnd: string | undefined;
  for await (const chunk of chunks) {
    const text = chunk.toString('latin1');
    const end = text.lastIndexOf((lineEnd ??= lineEndOf(text))) + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = end > 0 ? text.slice(end) : rest + text;
    if (rest.length > MAX_ASSET_BYTES) throw tooLarge('one of its lines');
  }
  yield rest + lineEnd;
}

function startsLine(text: string, index: number): boolean {
  while (text[index - 1] === ' ' || text[index - 1] === '\t') index--;
  return index === 0 || text[index - 1] === '\n' || text[index - 1] === '\r';
}

export async function* sectionsOf(
  chunks: AsyncIterable<Buffer>,
  wanted: Set<string>,
): AsyncGenerator<Section> {
  let open: Section | undefined;
  let [line, size, inValue] = [1, 0, false];
  for await (const text of wholeLines(chunks)) {
    const lineEnd = lineEndOf(text);
    let [start, nextEnd] = [0, text.indexOf(lineEnd)];
    const countLines = (until: number): void => {
      for (; nextEnd >= 0 && nextEnd < until; nextEnd = text.indexOf(lineEnd, nextEnd + 1)) line++;
    };
    const keep = (until: number): void => {
      if (!open || !wanted.has(open.type)) return;
      open.pieces.push(text.slice(start, until));
      if ((size += until - start) > MAX_ASSET_BYTES) throw tooLarge(`the ${open.type} on line ${open.line}`);
    };
    for (const { 0: whole, 1: word, 2: type, index } of text.matchAll(LANDMARK)) {
      // A value of several lines may quote anything, and ends at a line that holds only the marker.
      if (!word) inValue = !inValue || !startsLine(text, index);
      if (!word || inValue || !startsLine(text, index)) continue;
      countLines(index);
      if (open && type !== open.type) continue;
      if (open && word === 'END') {
        keep(index);
        if (wanted.has(type)) yield open;
        open = undefined;
      } else if (open) throw new Error(`the ${type} on line ${open.line} has no END ${type}.`);
      else if (word === 'END') throw new Error(`line ${line} ends a ${type} that was not begun.`);
      else [open, start, size] = [{ type, line, pieces: [] }, index + whole.length, 0];
    }
    keep(text.length);
    countLines(text.length);
  }
  if (open)
    throw new Error(`it is cut short or damaged: the ${open.type} on line ${open.line} does not end.`);
}
