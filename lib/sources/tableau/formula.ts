/** Which fields a Tableau calculation uses, and for what. */
import { passed, unknown, type Passage, type Trail } from '@/lib/sources/bi/trail';
import { BRACKETED, partsOf } from './document';

const TOKEN = new RegExp(
  String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)|"[^"]*"?|'[^']*'?|#[^#\n]{0,40}#|${BRACKETED}|[\p{L}_][\p{L}\p{N}_]*(?:\s{0,99}\()?|[(){}:,]`,
  'gu',
);
const AGGREGATES =
  /^(?:SUM|AVG|MIN|MAX|MEDIAN|ATTR|STDEVP?|VARP?|PERCENTILE|CORR|COVARP?|TOTAL|(?:WINDOW|RUNNING)_\w+)\($/;
const COUNTS = /^(?:COUNTD?|(?:WINDOW|RUNNING)_COUNT)\($/;
const KEYWORD =
  /^(IF|CASE|ELSEIF|WHEN|THEN|ELSE|END|FIXED|INCLUDE|EXCLUDE|AND|OR|NOT|IN|TRUE|FALSE|NULL)\s*(\()?$/;
const CLOSERS = new Map([
  ['IF', 'END'],
  ['CASE', 'END'],
  ['{', '}'],
]);
/** What the fields after a word are for, up to the next such word. */
const PURPOSES = new Map<string, Passage>([
  ...['IF', 'CASE', 'ELSEIF', 'WHEN'].map((word): [string, Passage] => [word, 'condition']),
  ...['FIXED', 'INCLUDE', 'EXCLUDE'].map((word): [string, Passage] => [word, 'group']),
  ...['THEN', 'ELSE', ':'].map((word): [string, Passage] => [word, 'copied']),
]);

interface Frame {
  opener: string;
  purpose: Passage;
  trails: Trail[];
}

function tokensOf(formula: string): string[] {
  return (formula.match(TOKEN) ?? []).flatMap((token) => {
    const keyword = KEYWORD.exec(token.toUpperCase());
    if (keyword) return keyword.slice(1).filter(Boolean);
    return /^[\p{L}_].*\($/su.test(token) ? token.toUpperCase().replace(/\s/g, '') : token;
  });
}

/** Code for a database or a service may hold a key in any of its texts. */
export function withoutCode(formula: string): string {
  if (!/\b(?:RAWSQL|SCRIPT_)/i.test(formula) || !/passw|pwd|secret|token|key|crypt/i.test(formula))
    return formula;
  return formula.replace(TOKEN, (token) => (/^["']/.test(token) ? '"***"' : token));
}

/** `find` gives undefined for a bare word that is no field. */
export function formulaTrail(
  formula: string,
  subject: string,
  find: (parts: string[], isBare: boolean) => Trail | undefined,
): Trail {
  const tokens = tokensOf(formula).filter((token) => !/^\/[/*]/.test(token));
  const open: Frame[] = [{ opener: '', purpose: 'copied', trails: [] }];
  const all: Trail[] = [];
  const unreadable = (cause: string): Trail => unknown(`${subject} cannot be read: ${cause}.`, all);
  for (const token of tokens) {
    const frame = open[open.length - 1];
    const isCall = /^[\p{L}_(]/u.test(token) && token.endsWith('(');
    if (isCall || CLOSERS.has(token)) {
      const purpose = token === 'IIF(' ? 'condition' : (PURPOSES.get(token) ?? 'copied');
      const gap = `${subject} passes SQL to the database, which may use more columns.`;
      open.push({
        opener: token,
        purpose,
        trails: isCall && token.startsWith('RAWSQL') ? [unknown(gap)] : [],
      });
    } else if (token === ')' || token === '}' || token === 'END') {
      const { opener, trails } = frame;
      if (open.length === 1 || (CLOSERS.get(opener) ?? ')') !== token)
        return unreadable(`it has a stray “${token}”`);
      open.pop();
      const passage = COUNTS.test(opener)
        ? 'counted'
        : AGGREGATES.test(opener)
          ? 'aggregated'
          : 'transformed';
      const outer = open[open.length - 1];
      outer.trails.push(passed(outer.purpose, [passed(passage, trails)]));
    } else if (PURPOSES.has(token) || (token === ',' && frame.opener === 'IIF(')) {
      frame.purpose = PURPOSES.get(token) ?? 'copied';
    } else if (/^[[\p{L}_]/u.test(token) && !KEYWORD.test(token)) {
      const field = find(partsOf(token), !token.startsWith('['));
      if (field) frame.trails.push(passed(frame.purpose, [field]));
      if (field) all.push(field);
    }
  }
  if (open.length > 1) return unreadable(`“${open[open.length - 1].opener}” is not closed`);
  return passed(tokens[0] === formula.trim() ? 'copied' : 'transformed', open[0].trails);
}
