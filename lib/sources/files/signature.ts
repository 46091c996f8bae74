/** How a table is known by its columns. In the lists below, `a b` means both columns. */
export interface Signature<Format extends string = string> {
  format: Format;
  /** Any one of these shows that the file is meant to be this table. */
  marks: string[];
  /** The columns that are read, each with its other names. */
  columns: Record<string, string[]>;
  /** A heading whose key fits this, and that is none of `columns`, is a slip that would lose what it holds. */
  telling?: RegExp;
  /** What the table needs and these columns lack, in words. */
  lacks(has: (columns: string) => boolean, sparse: boolean): string[];
}

export interface Match<Format extends string = string> {
  format: Format;
  /** For each column that is read, its place in the header. */
  places: Map<string, number>;
  /** Why the file cannot be read as this table, if it cannot. */
  fault?: string;
}

/** `Event Time`, `eventTime` and `EVENT_TIME` are one heading. */
export function headingKey(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** A `lacks` for a table that needs each of these columns. */
export function needsAll(...columns: string[]): Signature['lacks'] {
  return (has) => columns.filter((column) => !has(column));
}

function compare<Format extends string>(
  signature: Signature<Format>,
  header: string[],
  sparse: boolean,
): Match<Format> | undefined {
  const keys = header.map(headingKey);
  const places = new Map<string, number>();
  for (const [column, synonyms] of Object.entries(signature.columns)) {
    const key = [column, ...synonyms].map(headingKey).find((name) => keys.includes(name));
    if (key !== undefined) places.set(column, keys.indexOf(key));
  }
  const has = (columns: string): boolean =>
    columns.split(' ').every((column) => places.has(column) || keys.includes(headingKey(column)));
  if (!signature.marks.some(has)) return undefined;

  const match = { format: signature.format, places };
  const lacking = signature.lacks(has, sparse);
  if (lacking.length > 0) return { ...match, fault: `lacks these columns: ${lacking.join('; ')}` };
  const read = [...places.values()].map((place) => keys[place]);
  const slip = keys.findIndex((key) => signature.telling?.test(key) && !read.includes(key));
  if (slip >= 0) {
    const known = Object.keys(signature.columns).join(', ');
    return {
      ...match,
      fault: `has the column ${header[slip]}, which would not be read. Its columns are ${known}`,
    };
  }
  const repeated = [...places].find(([, place]) => keys.lastIndexOf(keys[place]) !== place);
  return repeated ? { ...match, fault: `has the column ${repeated[0]} twice` } : match;
}

/**
 * The first of the tables that the header looks like.
 * @param sparse Whether a column may be absent only because all its values are null, as in Spark's JSON.
 */
export function matchHeader<Format extends string>(
  signatures: Signature<Format>[],
  header: string[],
  sparse = false,
): Match<Format> | undefined {
  for (const signature of signatures) {
    const match = compare(signature, header, sparse);
    if (match) return match;
  }
  return undefined;
}
