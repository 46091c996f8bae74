/** What is unused, as docs/unused.md outlines it, on a plain list of events. Times are days of March. */

export const TABLES = Array.from({ length: 14 }, (_, number) => `ops.t${number}`);
export const VIEWS = TABLES.slice(9);
export const COLUMNS = ['x', 'y', 'z'];

/** A null column is one that the event does not name; a null target makes it a read. */
export interface Event {
  day: number;
  /** Orders the events of one day. */
  minute: number;
  process: string;
  source: string;
  column: string | null;
  target: string | null;
  targetColumn: string;
  /** Whether it names its source by its location, which a view has none of. */
  byPath: boolean;
}

const timeOf = ({ day, minute }: Event) => day * 1440 + minute;

/** The events, and for each part of a view's definition another on the last day that the view's use kept it. */
function usesIn(events: Event[]): Event[] {
  const definitions = events.filter(({ target }) => VIEWS.includes(target ?? ''));
  const endOf = (part: Event) =>
    Math.min(
      ...definitions
        .filter((later) => later.target === part.target && timeOf(later) > timeOf(part))
        // One without columns leaves the column edges from a source that it still reads.
        .filter((later) => !(part.column && !later.column && later.source === part.source))
        .map((later) => later.day),
    );
  let uses = events;
  for (let round = 0; round <= VIEWS.length; round++) {
    const known = uses;
    const kept = (part: Event) => Math.min(lastUse(known, part.target!), endOf(part));
    const tableEdges = definitions.map((part) => ({ ...part, column: null }));
    uses = [...events, ...[...definitions, ...tableEdges].map((part) => ({ ...part, day: kept(part) }))];
  }
  return uses;
}

const latest = (events: Event[]) => Math.max(-Infinity, ...events.map(({ day }) => day));

const lastUse = (uses: Event[], table: string) =>
  latest(uses.filter(({ source, target }) => source === table && target !== table));

/** The last use of each unused table and column. Every table and column is older than the period. */
export function naiveUnused(history: Event[], since: number, until: number) {
  const uses = usesIn(history.filter(({ day }) => day <= until));
  const [tables, columns] = [new Map<string, number>(), new Map<string, number>()];
  for (const table of TABLES) {
    if (lastUse(uses, table) < since) {
      tables.set(table, lastUse(uses, table));
      continue;
    }
    const own = uses.filter(({ source }) => source === table);
    const recent = own.filter(({ day, target }) => day >= since && target !== table);
    const explains = (named: Event, use: Event) =>
      named.column !== null &&
      named.process === use.process &&
      named.target === use.target &&
      (use.target !== null ||
        (named.day === use.day && (named.byPath === use.byPath || VIEWS.includes(table))));
    if (recent.some((use) => !recent.some((named) => explains(named, use)))) continue;
    for (const column of COLUMNS) {
      const isItself = (use: Event) => use.target === table && use.targetColumn === column;
      const day = latest(own.filter((use) => use.column === column && !isItself(use)));
      if (day < since) columns.set(`${table}#${column}`, day);
    }
  }
  return { tables, columns };
}
