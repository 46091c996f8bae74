/** Reads the lines of a `sh` block. No shell ever runs them, so a page can do no more than `runnable` allows. */
import { parse } from 'shell-quote';

export const DEMO_ADDRESS = 'http://127.0.0.1:3000';

const ASSIGNMENT = /^[A-Z_]+=/;
const CURL_OPTIONS = ['-H', '--data-binary'];
const ANOTHER_HOST = /https?:\/\/|:\/\/[^/]*[.:]/i;
const ANOTHER_STORE = /^--(?:url|host|data)(?:=|$)/;

export function linesOf(block: string): string[] {
  return block
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => !/^\s*(?:#|$)/.test(line));
}

/** The words of each command in a line, without the variables that are set for it. */
export function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const entry of parse(line)) {
    const words = commands.at(-1)!;
    if (typeof entry !== 'string') commands.push([]);
    else if (words.length > 0 || !ASSIGNMENT.test(entry)) words.push(entry);
  }
  return commands.filter((words) => words.length > 0);
}

export interface Example {
  program: 'headwater' | 'curl';
  args: string[];
  /** Where `>` sends its output. */
  file?: string;
  status: number;
}

/** Throws, with the reason, unless the line asks the demo and nothing else. */
export function runnable(line: string): Example {
  const refusal = (reason: string) =>
    new Error(`"${line}" ${reason}. Change it, or put <!-- not run: REASON --> above its block.`);
  const entries = parse(line);
  const last = entries.at(-1);
  const comment = typeof last === 'object' && 'comment' in last ? last.comment : '';
  if (comment) entries.pop();
  const redirect = entries.at(-2);
  const isRedirected = typeof redirect === 'object' && 'op' in redirect && redirect.op === '>';
  const file = isRedirected ? String(entries.splice(-2)[1]) : undefined;

  const unquoted = line.slice(0, line.length - comment.length).replace(/'[^']*'/g, '');
  if (/[`$]/.test(unquoted) || !entries.every((entry) => typeof entry === 'string'))
    throw refusal('needs a shell');
  if (file?.includes('/')) throw refusal('writes to another folder');
  const [program, ...args] = entries;
  if (program !== 'headwater' && program !== 'curl') throw refusal('is neither headwater nor curl');

  const isDemo = (word: string) => word === DEMO_ADDRESS || word.startsWith(`${DEMO_ADDRESS}/`);
  const isCurlOption = (at: number) => CURL_OPTIONS.includes(args[at]) || CURL_OPTIONS.includes(args[at - 1]);
  const leadsElsewhere = (word: string, at: number) =>
    ANOTHER_HOST.test(word) ||
    (program === 'curl' ? !isCurlOption(at) : ANOTHER_STORE.test(word) && !isDemo(args[at + 1] ?? ''));
  if (args.some((word, at) => !isDemo(word) && leadsElsewhere(word, at)))
    throw refusal('may reach beyond the demo');
  return { program, args, file, status: Number(/\bexits (\d)/i.exec(comment)?.[1] ?? 0) };
}

/** The first line of `shown` that `printed` lacks, in that order. `…` stands for any text. */
export function missingLine(shown: string, printed: string): string | undefined {
  const tidy = (text: string) => text.split('\n').map((line) => line.trim().replace(/\s+/g, ' '));
  const literal = (text: string) => text.trim().replace(/[^\w ]/g, '\\$&');
  let rest = tidy(printed);
  return tidy(shown)
    .filter((line) => line !== '' && line !== '…')
    .find((line) => {
      const pattern = new RegExp(`^${line.split('…').map(literal).join('.*')}$`);
      const at = rest.findIndex((each) => pattern.test(each));
      rest = rest.slice(at + 1);
      return at < 0;
    });
}
