/** What a person says of names that may be one dataset. */
import { foldCase, isCatalogName, isDatasetName, nodeKey, quotePart, splitParts } from './names';
import type { Instant } from './time';

export const STITCH_KINDS = ['rule', 'merge', 'dismissal'] as const;
export type StitchKind = (typeof STITCH_KINDS)[number];

export const MAX_RULES = 1000;
export const MAX_RENAMES = 1000;

export interface ColumnRename {
  /** What follows the rule's prefix in one table's name; empty for all its tables, and in a merge. */
  table: string;
  from: string;
  to: string;
}

export interface Stitch {
  kind: StitchKind;
  /** The outside name, or for a rule a prefix with its `*`. */
  name: string;
  /** What it is, or in a dismissal is not. Empty where a dismissal says that lineage truly ends at `name`. */
  sameAs: string;
  /** That of `sameAs`; empty for the home one. */
  metastore: string;
  renames: ColumnRename[];
  /** False takes back what was said of `name`. */
  stands: boolean;
  reason: string;
  /** Null for a rule from a file. */
  actor: string | null;
  at: Instant;
}

/** A stitch without who said it, when and why. */
export type Choice = Omit<Stitch, 'reason' | 'actor' | 'at'>;

/** What two spellings of a name share; of a prefix, what the names under it start with. */
export function stitchKey(kind: StitchKind, text: string): string {
  return kind === 'rule' ? nodeKey(text).slice(0, -1) : nodeKey(text);
}

export function requirePrefix(text: string): void {
  const stem = text.slice(0, -2);
  if (!/[./]\*$/.test(text) || stem.includes('*') || !/[^./:]$/.test(stem) || /\p{Cc}/u.test(text))
    throw new Error(`${JSON.stringify(text)} is not a prefix, such as ORCL.SALES.* or s3://lake/raw/*.`);
  if (!isDatasetName(text)) throw new Error(`${text} names no datasets, and a rule joins nothing else.`);
}

/** Checks the two sides of a rule. The second may name a metastore, as in `<metastore id>:main.sales.*`. */
export function readRule(
  name: string,
  target: string,
): Pick<Stitch, 'kind' | 'name' | 'sameAs' | 'metastore'> {
  const [, metastore = '', sameAs = target] = /^([^:/]+):([^:/]+)$/.exec(target) ?? [];
  [name, sameAs].forEach(requirePrefix);
  const parts = sameAs.includes('/') ? undefined : splitParts(sameAs);
  const isWhole = isCatalogName(sameAs) ? parts && parts.length <= 3 : /^\/|:\//.test(sameAs);
  if (!isWhole)
    throw new Error(`${sameAs} is not catalog.*, catalog.schema.*, or the start of a path or URI.`);
  // Without a scheme the same text is fine: a federated catalog is often named as its database.
  if (!isCatalogName(name) && nodeKey(name) === nodeKey(sameAs))
    throw new Error(`A rule from ${name} to itself joins nothing.`);
  return { kind: 'rule', name, sameAs, metastore };
}

/** `from` is a column, or in a rule also `TABLE.COLUMN`. A name with a dot in it takes backticks. */
export function readRename(from: string, to: string): ColumnRename {
  const [own, other] = [from, to].map((text) => (/\p{Cc}/u.test(text) ? undefined : splitParts(text)));
  if (!own || other?.length !== 1)
    throw new Error(
      `${JSON.stringify(from)} to ${JSON.stringify(to)} does not rename one column. A name with a dot in it takes backticks.`,
    );
  return { table: own.slice(0, -1).join('.'), from: own[own.length - 1], to: other[0] };
}

/** Parts `OLD=NEW` at the sign outside backticks. */
export function splitRename(text: string): { from: string; to: string } | undefined {
  const [, from, to] = /^((?:`[^`]*`|[^`=])+)=(.+)$/s.exec(text) ?? [];
  return from === undefined ? undefined : { from: from.trim(), to: to.trim() };
}

/** As `readRename` reads it. */
export function renameText({ table, from, to }: ColumnRename): { from: string; to: string } {
  return { from: [table, quotePart(from)].filter(Boolean).join('.'), to: quotePart(to) };
}

/** Without repeats. Throws if a column is given two names. */
export function distinctRenames(renames: ColumnRename[]): ColumnRename[] {
  const distinct = new Map<string, ColumnRename>();
  for (const rename of renames) {
    const { from } = renameText(rename);
    const earlier = distinct.get(foldCase(from)) ?? rename;
    if (foldCase(earlier.to) !== foldCase(rename.to))
      throw new Error(`${from} is renamed to both ${earlier.to} and ${rename.to}.`);
    distinct.set(foldCase(from), earlier);
  }
  if (distinct.size > MAX_RENAMES) throw new Error(`At most ${MAX_RENAMES} columns can be renamed at once.`);
  return [...distinct.values()];
}
