/** How alike two datasets are, by their names and columns alone. */
import { asCode } from '@/lib/answers/describe';
import type { Match } from '@/lib/answers/shapes/stitching';
import { foldCase, isCatalogName, isPath, placeOf, quotePart } from '@/lib/model/names';
import { parametersIn } from '@/lib/model/systems';
import { counted } from '@/lib/model/wording';

const WEIGHTS = { sameName: 0.35, alikeName: 0.2, schema: 0.25, columns: 0.4 };
const STRONG = 0.8;
const LIKELY = 0.55;
/** Of the columns of the one that has fewer, since lineage names only those that are used. */
const LEAST_OVERLAP = 0.5;
/** Fewer shared columns than this count for less: most tables have an `id`. */
const TELLING_COLUMNS = 3;
const UNMATCHED_LISTED = 20;

const LAYER_WORDS = /^(?:stg|raw|src|tbl|vw|dim|fct|[tv])_|_(?:stg|raw|tbl|vw|[tv])$/g;
const EXTENSION = /\.(?:csv|tsv|txt|dat|json|jsonl|parquet|avro|orc|xlsx?)(?:\.gz)?$/;

const letters = (text: string): string => foldCase(text).replace(/[^\p{L}\p{N}]/gu, '');

export interface Name {
  label: string;
  /** What alike names share: `Stg_Orders`, `ORDER` and `orders.csv` have one. */
  stem: string;
  /** The schema or folder that it lies in directly. */
  schema: string;
  /** Its catalog, server or bucket. */
  system: string;
  isOwn: boolean;
  isFile: boolean;
  isInVolume: boolean;
  hasParameter: boolean;
}

export function nameOf(key: string): Name {
  const place = placeOf(key);
  const label = foldCase(place.label).replace(EXTENSION, '');
  return {
    label,
    stem: letters(label.replace(LAYER_WORDS, '')).replace(/(?<=...)s$/, ''),
    schema: foldCase(place.schema.split(/[./]/).at(-1) ?? ''),
    system: place.system,
    isOwn: isCatalogName(key),
    isFile: isPath(key),
    isInVolume: key.startsWith('/Volumes/'),
    hasParameter: parametersIn(key).length > 0,
  };
}

/** Spellings by their letters and digits. */
export type ColumnNames = Map<string, string>;

export function columnNames(spellings: string[]): ColumnNames {
  return new Map(spellings.map((spelling) => [letters(spelling) || spelling, spelling]));
}

export interface Side {
  name: Name;
  columns: ColumnNames;
}

const isSameSchema = (a: Name, b: Name): boolean => a.schema !== '' && a.schema === b.schema;

function sharedCount(first: ColumnNames, second: ColumnNames): number {
  let count = 0;
  for (const key of first.keys()) if (second.has(key)) count++;
  return count;
}

/** For two whose names have one stem. 0 if there is too little to go on. `isOnly`: no other has that stem. */
export function scoreOf(outside: Side, other: Side, isOnly: boolean): number {
  const names = [outside.name, other.name];
  // Unity Catalog lets no table lie in a volume.
  if (names.some(({ isInVolume }) => isInVolume) && names.some(({ isFile }) => !isFile)) return 0;
  const [sameName, sameSchema] = [
    outside.name.label === other.name.label,
    isSameSchema(outside.name, other.name),
  ];
  const fewer = Math.min(outside.columns.size, other.columns.size);
  const shared = sharedCount(outside.columns, other.columns);
  const overlap = fewer === 0 ? 0 : shared / fewer;
  if (fewer > 0 && overlap < LEAST_OVERLAP) return 0;
  const isTelling = shared >= TELLING_COLUMNS || (sameName && isOnly && !outside.name.isFile);
  // Other systems have tables of one name and layout for each of their stages and tenants.
  if (!sameSchema && !(isTelling && (other.name.isOwn || outside.name.hasParameter))) return 0;
  const score =
    (sameName ? WEIGHTS.sameName : WEIGHTS.alikeName) +
    (sameSchema ? WEIGHTS.schema : 0) +
    WEIGHTS.columns * overlap * Math.min(1, shared / TELLING_COLUMNS);
  return Math.round(score * 100) / 100;
}

export function evidenceOf(outside: Side, other: Side, score: number): Omit<Match, 'outside' | 'dataset'> {
  const [own, theirs] = [outside.name, other.name];
  const pairs = [...outside.columns].map(([key, from]) => ({ from, to: other.columns.get(key) }));
  const unmatched = pairs.flatMap(({ from, to }) => (to === undefined ? from : []));
  const schemas = [own, theirs].map(({ schema }) => (schema ? asCode(schema) : 'none'));
  return {
    strength: score >= STRONG ? 'strong' : score >= LIKELY ? 'likely' : 'possible',
    score,
    evidence: [
      own.label === theirs.label
        ? `Same name: ${asCode(own.label)}`
        : `Names alike: ${asCode(own.label)} and ${asCode(theirs.label)}`,
      isSameSchema(own, theirs) ? `Same schema: ${schemas[0]}` : `Schemas differ: ${schemas.join(' and ')}`,
      pairs.length === 0 || other.columns.size === 0
        ? 'No columns to compare'
        : `${pairs.length - unmatched.length} of ${counted(pairs.length, 'column')} in common`,
    ],
    renames: pairs.flatMap(({ from, to }) =>
      to === undefined || foldCase(from) === foldCase(to) ? [] : { from: quotePart(from), to: quotePart(to) },
    ),
    unmatched: other.columns.size === 0 ? [] : unmatched.slice(0, UNMATCHED_LISTED),
  };
}
