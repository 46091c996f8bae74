/** Any function that a query calls and does not define. */
import { passed, unknown, type Passage, type Trail } from '@/lib/sources/bi/trail';
import { CONNECTORS } from './connectors';
import { MISSING_FIELD } from './missing-columns';
import { TABLE_FUNCTIONS } from './tables';
import {
  BLANK,
  constant,
  constantOf,
  fieldIn,
  namesOf,
  opaqueTable,
  scalar,
  textOf,
  trailOf,
  type Builtin,
  type Site,
  type Value,
} from './values';

/** These work on their arguments alone. Any other function may fetch data. */
const SELF_CONTAINED =
  /^(?:#|(?:Table|Text|Number|Date|DateTime|DateTimeZone|Time|Duration|List|Record|Logical|Binary|BinaryFormat|Character|Json|Csv|Xml|Html|Excel|Pdf|Lines|Splitter|Combiner|Comparer|Replacer|Value|Type|Uri|Guid|Byte|Int\d+|Single|Double|Decimal|Currency|Percentage|Function|Error)\.(?!NativeQuery))/;
const COUNTS = /^List\.(?:Count|NonNullCount|IsEmpty)$/;
const AGGREGATES = /^List\.(?:Sum|Average|Min|Max|Median|Mode|Product|StandardDeviation|Percentile)$/;
const MAX_TEXT = 2 ** 20;

export const limited = (text: string): string | undefined => (text.length <= MAX_TEXT ? text : undefined);

const onText =
  (work: (...texts: string[]) => string): Builtin =>
  (args) => {
    const texts = args.map(constantOf);
    const areKnown =
      texts.length === work.length && texts.every((each) => each !== undefined && each !== null);
    return areKnown ? constant(limited(work(...texts.map(String)))) : undefined;
  };

/** Enough to work out names and SQL from parameters. */
const HELPERS = new Map<string, Builtin>([
  ['Text.From', onText((text) => text)],
  ['Number.ToText', onText((text) => text)],
  ['Text.Upper', onText((text) => text.toUpperCase())],
  ['Text.Lower', onText((text) => text.toLowerCase())],
  ['Text.Trim', onText((text) => text.trim())],
  [
    'Text.Proper',
    onText((text) => text.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (first) => first.toUpperCase())),
  ],
  [
    'Text.Replace',
    (args, site) =>
      (textOf(args[0])?.length ?? 0) * (textOf(args[2])?.length ?? 0) > 16 * MAX_TEXT
        ? undefined
        : onText((text, old, next) => text.split(old).join(next))(args, site),
  ],
  [
    'Text.Combine',
    ([list, separator = constant('')]) => {
      const [texts, between] = [namesOf(list), textOf(separator)];
      if (!texts || between === undefined) return undefined;
      const length = texts.reduce((sum, text) => sum + text.length + between.length, 0);
      return length > MAX_TEXT ? undefined : constant(texts.join(between));
    },
  ],
  [
    'Record.Field',
    ([record, field]) => {
      const name = textOf(field);
      return record && name !== undefined ? fieldIn(record, name) : undefined;
    },
  ],
  ['List.Buffer', ([list]) => list],
  ['Value.ReplaceType', ([value]) => value],
]);

/** It may make anything of its arguments, and hands them to any function among them. */
async function anyFunction(name: string, args: Value[], site: Site): Promise<Value> {
  const what = `${name} in step ${site.step}`;
  const trails: Trail[] = args.map((arg) => trailOf(arg, what));
  const given = scalar(passed('transformed', [...trails]));
  for (const arg of args)
    if (arg.is === 'function') trails.push(trailOf(await arg.call([given, given], site), what));
  if (!SELF_CONTAINED.test(name)) {
    const why = CONNECTORS.has(name) ? 'has arguments that are not followed' : 'is not followed';
    return scalar(unknown(`${what} ${why}, so its source is unknown.`, trails));
  }
  const passage: Passage = COUNTS.test(name)
    ? 'counted'
    : AGGREGATES.test(name)
      ? 'aggregated'
      : 'transformed';
  if (!/^(?:Table\.(?!To|Contains|Matches)|#table)/.test(name)) return scalar(passed(passage, trails));
  // What decided the rows before still does.
  const rows = args.flatMap((arg) => (arg.is === 'table' ? arg.rows : []));
  const gap = `${what} is not followed, so its columns are unknown.`;
  const all = passed('copied', trails);
  return opaqueTable(passed('copied', [...rows, all.hasData ? unknown(gap, trails) : all]));
}

export function libraryFunction(name: string): Value {
  if (!name.includes('.') && !name.startsWith('#'))
    return scalar(unknown(`it uses ${name}, which is no query or parameter in the imported files.`));
  if (MISSING_FIELD.includes(name)) return constant(MISSING_FIELD.indexOf(name));
  const known = TABLE_FUNCTIONS.get(name) ?? CONNECTORS.get(name) ?? HELPERS.get(name);
  if (
    !known &&
    /\.Type$|^(?:Order|JoinKind|JoinAlgorithm|QuoteStyle|Day|Occurrence|Precision|RoundingMode|GroupKind|ExtraValues|Compression|BinaryEncoding|TextEncoding|RelativePosition|CsvStyle)\./.test(
      name,
    )
  )
    return BLANK;
  return {
    is: 'function',
    text: name,
    call: async (args, site) => (await known?.(args, site)) ?? anyFunction(name, args, site),
  };
}
