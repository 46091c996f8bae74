/** Rewrites the phrases of other dialects into Databricks SQL with the same lineage, which need not be the same SQL. */
import { Problem } from '@/lib/model/errors';
import { TIME_UNITS } from '@/lib/sql-lineage/syntax/literals';
import { wordSet } from '@/lib/sql-lineage/tokens/token';
import { BLANK, BOUND, disguised, LINK } from './disguise';
import { endOfName, group, isNamed, piece, splitAt, type Dialect, type Piece } from './pieces';

export interface Speech {
  dialect: Dialect;
  /** In upper case: the qualifier of the values that a job binds. */
  qualifier?: string;
  /** Told of a parameter that stands for code, and so may name any column. */
  onOpenCode?(): void;
}

interface Place extends Speech {
  pieces: Piece[];
  at: number;
  here: Piece;
  /** What has been written so far in these brackets, and the last keyword there that starts a clause. */
  done: Piece[];
  clause: string;
  /** Of the piece that is `ahead` of this one. */
  key(ahead: number): string;
}

/** How many pieces to take, and what to write for them. Text is Databricks SQL. */
type Change = [taken: number, ...written: (Piece | string)[]];
type Rule = (place: Place) => Change | false | undefined;

const CLAUSES = wordSet('SELECT FROM WHERE GROUP HAVING ORDER QUALIFY SET VALUES');
const BEFORE_TABLE = wordSet('FROM JOIN INTO UPDATE USING TABLE');
const BEFORE_VALUE = wordSet(
  'SELECT DISTINCT FROM WHERE AND OR NOT ON WHEN THEN ELSE BY IN LIKE BETWEEN CASE HAVING',
);
const SET_OPERATORS = wordSet('UNION INTERSECT EXCEPT MINUS');
const AFTER_CONDITION = wordSet('AND OR WHERE GROUP HAVING ORDER UNION INTERSECT EXCEPT MINUS');
const TAKES_VALUE = wordSet('LIMIT OFFSET ILIKE RLIKE REGEXP ESCAPE DATE TIMESTAMP OF DIV');
const PSEUDO_COLUMNS: Partial<Record<Dialect, ReadonlySet<string>>> = {
  oracle: wordSet(
    'SYSDATE SYSTIMESTAMP ROWNUM ROWID USER UID LEVEL ORA_ROWSCN DBTIMEZONE SESSIONTIMEZONE CONNECT_BY_ISLEAF',
  ),
  tsql: wordSet('USER SYSTEM_USER'),
  db2: wordSet('SYSDATE ROWNUM USER CURRENT_SCHEMA CURRENT_SERVER CURRENT_TIMEZONE'),
  postgres: wordSet('SYSDATE USER CURRENT_SCHEMA CURRENT_CATALOG CURRENT_ROLE'),
  mysql: wordSet('UTC_DATE UTC_TIME UTC_TIMESTAMP'),
  ansi: wordSet('SYSDATE SYSTIMESTAMP ROWNUM'),
};
const TAKES_UNIT =
  wordSet(`DATEADD DATEDIFF DATEDIFF_BIG DATEPART DATENAME DATETRUNC DATE_PART DATE_TRUNC DATE_BUCKET
  TIMEADD TIMEDIFF TIMESTAMPADD TIMESTAMPDIFF`);
const UNIT =
  /^(?:(?:SQL_TSI_|ISO_?|MILLI|MICRO|NANO)?(?:YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S?|DAYOF\w+|WEEKDAY|EPOCH\w*|[YMD]{1,4}|[QWHNS]|QQ|WK|WW|DY|DW|DO[WY]|HH|MIN?|SS|SEC|MON|YR|MS|MCS|NS|TZ)$/;
/** The built-in function that does the same to its arguments. */
const SYNONYMS = new Map(
  Object.entries({
    count: 'COUNT_BIG',
    stddev: 'STDEV STDEVP VAR VARP',
    listagg:
      'GROUP_CONCAT WM_CONCAT XMLAGG LIST JSON_AGG JSONB_AGG OBJECT_AGG BOOLOR_AGG BOOLAND_AGG QUANTILE_CONT',
    max_by: 'ARG_MAX ARG_MIN',
    if: 'IIF',
    hash: 'HASHBYTES CHECKSUM STANDARD_HASH ORA_HASH SHA256',
    explode: 'UNNEST',
    concat:
      'STUFF DATENAME DATETRUNC EOMONTH FORMAT STR VARCHAR VALUE DIGITS STRIP STRFTIME STRPTIME DIV0 TO_NCHAR',
  }).flatMap(([name, others]) => [...wordSet(others)].map((other) => [other, name])),
);
const OPERATORS = new Map(
  Object.entries({ '||': '->> #> #>>', '=': '^= ~* !~ !~* ~~ ~~* !~~ !~~* @> <@ &&' }).flatMap(
    ([own, others]) => others.split(' ').map((other) => [other, own]),
  ),
);
const TYPE_WORDS = wordSet('PRECISION VARYING');

function followsValue({ done }: Place): boolean {
  const last = done.at(-1);
  return last !== undefined && last.type !== 'symbol' && !BEFORE_VALUE.has(last.key);
}

function atTable({ done, clause }: Place): boolean {
  const [second = '', last = ''] = [done.at(-2)?.key, done.at(-1)?.key];
  if (last === 'FROM') return second !== 'DISTINCT' && clause === 'FROM';
  return BEFORE_TABLE.has(last) || (last === ',' && clause === 'FROM');
}

function quoted({ text }: Piece): string {
  return `\`${disguised(text)}\``;
}

function typeNamed(pieces: Piece[]): Piece {
  const spelled = ({ text, type, inner }: Piece): string =>
    type === 'group' ? `${text}${inner.map(spelled).join('')}${text === '(' ? ')' : ']'}` : text;
  return piece(
    'name',
    pieces
      .map(spelled)
      .join(' ')
      .replace(/ (?=[([])/g, ''),
    pieces[0],
  );
}

/** A parameter is filled in as text, so it may be a whole condition, or a clause at the end of another. */
function valueOrCode(place: Place): Change {
  const { done, clause, pieces, at, key } = place;
  const last = done.at(-1)?.key ?? '';
  const isLast = at + 1 === pieces.length || AFTER_CONDITION.has(key(1));
  const isBound =
    last === 'AND' &&
    done.findLast((each, n) => n < done.length - 1 && /^(?:AND|BETWEEN)$/.test(each.key))?.key === 'BETWEEN';
  const isCondition = /^(?:WHERE|HAVING|ON|AND|OR)$/.test(last) && !isBound;
  const isClause = /^(?:FROM|WHERE)$/.test(clause) && followsValue(place) && !TAKES_VALUE.has(last);
  if (isLast && (isCondition || isClause)) place.onOpenCode?.();
  return isLast && isClause ? [1] : [1, '?'];
}

function parameters(place: Place): Change | undefined {
  const { here, pieces, at, key, done, dialect } = place;
  const next = pieces[at + 1];
  if (here.type === 'parameter')
    return key(1) === '.' || done.at(-1)?.key === '.' || atTable(place)
      ? [1, quoted(here)]
      : valueOrCode(place);
  if (dialect === 'databricks' || next?.start !== here.end) return undefined;
  if (
    here.key === '@' &&
    key(2) === '=' &&
    place.clause === 'SELECT' &&
    /^(?:SELECT|DISTINCT|,)$/.test(done.at(-1)?.key ?? '')
  )
    throw new Problem('bad_input', 'What a query puts in a variable is not followed.');
  if (here.key === '@' && atTable(place)) return [2, { ...next, type: 'name', text: `@${next.text}` }];
  if (here.key === '@' && key(1) === '@') return [3, '?'];
  const binds = here.key === '@' || ((here.key === ':' || here.key === '&') && !followsValue(place));
  return binds && (next.type === 'number' || isNamed(next)) ? [2, '?'] : undefined;
}

function dottedNames(place: Place): Change | undefined {
  const { here, pieces, at, key, done, dialect, qualifier } = place;
  if (here.key === '.' && key(1) === '.') return [1, here, piece('name', BLANK, here)];
  if (!isNamed(here) || done.at(-1)?.key === '.') return undefined;
  const length = endOfName(pieces, at) - at;
  const parts = pieces.slice(at, at + length).filter(isNamed);
  const written = parts.map(({ text }) => text.toUpperCase()).join('.');
  if (length === 3 && parts[0].text.toUpperCase() === qualifier)
    return [3, `(SELECT v.${quoted(parts[1])} FROM \`${BOUND}\` v)`];
  if (dialect === 'databricks') return undefined;
  if (/\.(?:NEXT|CURR)VAL$/.test(written)) return [length, 'nextval()'];
  if (!atTable(place)) return written.startsWith('LIVE.') ? [1, `\`${here.text}${BLANK}\``] : undefined;
  if (/^(?:(?:SYS\.|SYSIBM\.)?DUAL|SYSIBM\.SYSDUMMY1)$/.test(written)) return [length, '(SELECT 1 AS dummy)'];
  if (key(length) !== '@' || !isNamed(pieces[at + length + 1]))
    return written.startsWith('LIVE.') ? [1, `\`${here.text}${BLANK}\``] : undefined;
  const end = endOfName(pieces, at + length + 1);
  const link = pieces.slice(at + length + 1, end).map(({ text }) => text);
  const blanks = `\`${BLANK}\`.`.repeat(Math.max(0, 3 - parts.length));
  return [end - at, `\`${LINK}${disguised(link.join(''))}\`.${blanks}${parts.map(quoted).join('.')}`];
}

/** What has no bearing on lineage: limits, locks and hints. */
function hints(place: Place): Change | false {
  const { here, pieces, at, key, done, dialect } = place;
  const [last, next] = [done.at(-1)?.key ?? '', pieces[at + 1]];
  const isHint = (each: Piece | undefined): boolean =>
    /^(?:NOLOCK|READUNCOMMITTED|\+)$/.test(each?.inner.at(-1)?.key ?? '');
  if (here.type === 'group') return isHint(here) && [1];
  if (here.key === 'OPTION' || (here.key === 'WITH' && dialect === 'tsql')) return key(1) === '(' && [2];
  if (here.key === 'WITH' && isHint(next)) return [2];
  if (/^(?:SUB)?PARTITION$/.test(here.key)) return place.clause === 'FROM' && key(1) === '(' && [2];
  if (here.key === 'ON') return last === 'DISTINCT' && [2];
  if (/^(?:SELECT|DISTINCT|ALL|UPDATE|DELETE|INSERT)$/.test(last)) {
    if (here.key === 'UNIQUE' || /^(?:SQL_(?:NO_CACHE|CACHE|CALC_FOUND_ROWS)|STRAIGHT_JOIN)$/.test(here.key))
      return [1];
    if (here.key !== 'TOP' || !next || !/^(?:number|group|parameter)$/.test(next.type)) return false;
    const length = key(2) === 'PERCENT' ? 3 : 2;
    return [key(length + 1) === 'TIES' ? length + 2 : length];
  }
  const phrase = `${here.key} ${key(1)}`;
  const ends =
    /^(?:FETCH (?:FIRST|NEXT)|FOR (?:UPDATE|READ|FETCH|SHARE)|OPTIMIZE FOR)$/.test(phrase) ||
    (/^WITH (?:UR|CS|RS|RR|NC|READ|CHECK)$/.test(phrase) && done.length > 0 && !/^(?:AS|\()$/.test(key(2))) ||
    (here.key === 'OFFSET' && /^ROWS?$/.test(key(2))) ||
    (here.key === 'LIMIT' && next?.type === 'number');
  let length = 1;
  while (ends && at + length < pieces.length && !SET_OPERATORS.has(key(length))) length++;
  return ends && [length];
}

function sourceless(place: Place): Change | false {
  const { here, key, done, dialect, pieces, at } = place;
  const last = done.at(-1)?.key ?? '';
  if (here.type !== 'word' || last === '.' || last === 'AS' || key(1) === '.' || atTable(place)) return false;
  if (here.key === 'NEXT' && key(1) === 'VALUE' && key(2) === 'FOR')
    return [endOfName(pieces, at + 3) - at, 'nextval()'];
  if (here.key === 'NEXTVAL' && key(1) === 'FOR') return [endOfName(pieces, at + 2) - at, 'nextval()'];
  if (here.key === 'CURRENT' && /^(?:DATE|TIME(?:STAMP|ZONE)?|SCHEMA|SERVER|USER)$/.test(key(1)))
    return [2, 'now()'];
  const isPseudo = PSEUDO_COLUMNS[dialect]?.has(here.key) || /^LOCALTIME(?:STAMP)?$/.test(here.key);
  return isPseudo && key(1) !== '(' && !followsValue(place) && [1, `${here.text}()`];
}

function calls({ here, pieces, at, done, dialect }: Place): Change | undefined {
  const brackets = pieces[at + 1];
  if (here.type !== 'word' || brackets?.key !== '(' || done.at(-1)?.key === '.') return undefined;
  if (BEFORE_TABLE.has(done.at(-1)?.key ?? '') && here.key !== 'UNNEST') return undefined;
  const { inner } = brackets;
  const cast = (value: Piece[], type: Piece[]): Change | undefined =>
    type.length === 0
      ? undefined
      : [
          2,
          piece('code', 'CAST', here),
          group([...value, piece('word', 'AS', here), typeNamed(type)], brackets),
        ];
  if (here.key === 'COLUMNS' && dialect === 'duckdb')
    throw new Problem('bad_input', 'COLUMNS(…) is not supported.');
  if (/^(?:TRY_)?CAST$/.test(here.key)) {
    const as = inner.findLastIndex(({ key }) => key === 'AS');
    return as > 0 ? cast(inner.slice(0, as), inner.slice(as + 1)) : undefined;
  }
  if (/^(?:TRY_)?CONVERT$/.test(here.key) && /^(?:tsql|ansi|mysql)$/.test(dialect)) {
    const [first, second = []] = splitAt(inner, inner.some(({ key }) => key === 'USING') ? 'USING' : ',');
    return dialect === 'mysql' || /^SQL_/.test(second[0]?.key) ? cast(first, second) : cast(second, first);
  }
  const synonym = SYNONYMS.get(here.key);
  const name = synonym ? piece('code', synonym, here) : here;
  const hasUnit = TAKES_UNIT.has(here.key) && UNIT.test(inner[0]?.key) && inner[1]?.key === ',';
  if (hasUnit && (!here.key.endsWith('DIFF') || splitAt(inner, ',').length > 2))
    return [2, name, group([piece('string', "''", inner[0]), ...inner.slice(1)], brackets)];
  const order = inner.findIndex(({ key }) => key === 'ORDER');
  if (/^(?:GROUP_CONCAT|LIST|\w+AGG)$/.test(here.key) && order > 0 && inner[0].key !== 'SELECT') {
    const [values, keys] = [inner.slice(0, order), splitAt(inner.slice(order), 'SEPARATOR')[0]];
    return [
      2,
      piece('code', 'listagg', here),
      group(values, brackets),
      'WITHIN GROUP',
      group(keys, brackets),
    ];
  }
  return synonym ? [2, name, group(splitAt(inner, 'SEPARATOR')[0], brackets)] : undefined;
}

function operators(place: Place): Change | false {
  const { here, pieces, at, key, done, dialect, clause } = place;
  const [last, next] = [done.at(-1), pieces[at + 1]];
  const same = OPERATORS.get(here.key);
  if (same) return [1, piece('symbol', same, here)];
  if (here.key === '~') return followsValue(place) && [1, piece('symbol', '=', here)];
  if (here.key === '->')
    return (next?.type === 'string' || next?.type === 'number') && [1, piece('symbol', '||', here)];
  if (here.key === 'AT' && key(1) === 'TIME' && key(2) === 'ZONE') return [3, piece('symbol', '||', here)];
  if (here.key === 'SIMILAR' && key(1) === 'TO') return [2, piece('word', 'LIKE', here)];
  if (here.key === 'ARRAY' && key(1) === '[') return [2, here, group(next.inner, next)];
  if (here.key === '[' && here.inner.length === 0 && followsValue(place)) return [1];
  if (here.key === '[') return !followsValue(place) && [1, 'array', group(here.inner, here)];
  if (done.at(-2)?.key === '::' && TYPE_WORDS.has(here.key)) return [1];
  if (here.key === 'WITH' && key(1) === 'TIME' && key(2) === 'ZONE') return [3];
  if (here.key === 'EXCLUDE' && last?.key === '*' && next)
    return [2, 'EXCEPT', key(1) === '(' ? next : group([next], next)];
  if (key(1) === 'APPLY' && (here.key === 'CROSS' || here.key === 'OUTER')) return [2, 'CROSS JOIN LATERAL'];
  if (dialect === 'db2' && here.key === 'CONCAT' && followsValue(place))
    return [1, piece('symbol', '||', here)];
  // A duration: `due + 3 DAYS`.
  if (dialect === 'db2' && TIME_UNITS.has(here.key))
    return /^[+-]$/.test(done.at(-2)?.key ?? '') && followsValue(place) && [1];
  if (dialect !== 'oracle' && dialect !== 'snowflake' && dialect !== 'db2') return false;
  if (/^(?:START WITH|CONNECT BY)$/.test(`${here.key} ${key(1)}`))
    return [key(2) === 'NOCYCLE' ? 3 : 2, piece('word', clause === 'WHERE' ? 'AND' : 'WHERE', here)];
  return (
    /^(?:PRIOR|CONNECT_BY_ROOT|SIBLINGS)$/.test(here.key) &&
    isNamed(next) &&
    key(1) !== 'FROM' &&
    key(1) !== 'AS' && [1]
  );
}

/** These dialects let a CTE read itself without saying so, which would otherwise pass for a table. */
function recursion({ here, key, done, dialect }: Place): Change | false {
  const defines = here.key === 'WITH' && (key(2) === 'AS' || (key(2) === '(' && key(3) === 'AS'));
  const isImplied = !['postgres', 'duckdb', 'mysql'].includes(dialect) && done.at(-1)?.key !== 'START';
  if (here.key === 'MATERIALIZED' && key(1) === '(') return [1];
  return defines && isImplied && [1, here, 'RECURSIVE'];
}

/** `total = a + b`, and an alias in single quotes. */
function aliases(place: Place): Change | false {
  const { here, pieces, at, key, done, clause, dialect } = place;
  if (clause !== 'SELECT') return false;
  const last = done.at(-1);
  const endsItem = (ahead: number): boolean =>
    at + ahead >= pieces.length ||
    /^(?:,|FROM|INTO|WHERE|ORDER)$/.test(key(ahead)) ||
    SET_OPERATORS.has(key(ahead));
  const name = here.type === 'string' ? piece('name', here.text.slice(1, -1), here) : here;
  const isBare =
    dialect === 'tsql' && last?.type !== 'string' && followsValue(place) && last?.key !== 'COLLATE';
  if (here.type === 'string' && (last?.key === 'AS' || isBare) && endsItem(1)) return [1, name];
  if (
    (dialect !== 'tsql' && dialect !== 'ansi') ||
    key(1) !== '=' ||
    !isNamed(name) ||
    !/^(?:SELECT|DISTINCT|ALL|,)$/.test(last?.key ?? '')
  )
    return false;
  let length = 2;
  for (; !endsItem(length); length++) if (key(length) === 'AS') return false;
  return [
    length,
    group(pieces.slice(at + 2, at + length), pieces[at + length - 1]),
    'AS',
    { ...name, type: 'name' },
  ];
}

const FOREIGN: Rule[] = [aliases, parameters, dottedNames, hints, sourceless, calls, operators, recursion];
const NATIVE: Rule[] = [parameters, dottedNames];

export function rephrased(pieces: Piece[], speech: Speech, within = ''): Piece[] {
  const rules = speech.dialect === 'databricks' ? NATIVE : FOREIGN;
  const key = (ahead: number): string => pieces[place.at + ahead]?.key ?? '';
  const place: Place = { ...speech, pieces, at: 0, here: pieces[0], done: [], clause: within, key };
  const { done } = place;
  while (place.at < pieces.length) {
    place.here = pieces[place.at];
    let change: ReturnType<Rule>;
    for (const rule of rules) change ||= rule(place);
    const [taken, ...written] = change || [1, place.here];
    const span = { start: place.here.start, end: pieces[Math.min(place.at + taken, pieces.length) - 1].end };
    for (const each of written) {
      const next = typeof each === 'string' ? piece('code', each, span) : each;
      done.push(next.type === 'group' ? { ...next, inner: rephrased(next.inner, speech) } : next);
      // The `FROM` of `EXTRACT(YEAR FROM x)` starts no clause.
      if (CLAUSES.has(next.key) && (next.key !== 'FROM' || place.clause !== '')) place.clause = next.key;
    }
    place.at += taken;
  }
  return done;
}
