/** Which contents each statement reads and writes. */
import { isDefinition, newNameOf, type Statement } from '@/lib/answers/check/statement';
import { isView } from '@/lib/model/kinds';
import { addTo, groupBy } from '@/lib/model/multimap';
import { foldCase } from '@/lib/model/names';
import { classesOf } from '@/lib/model/tags';
import { inDependencyOrder } from '@/lib/sources/sql/dependency-order';
import { Contents } from './contents';
import { asProtected, WHOLE } from './held';
import { Masks } from './masks';
import type { Place, Places } from './places';

export interface Write {
  statement: Statement;
  place: Place;
  into: Contents;
  reads: Map<Place, Contents>;
}

function altered(earlier: Contents, by: Statement): Contents {
  const changed = new Map<string, { name: string; was?: string }>();
  const dropped = new Set<string>();
  for (const change of by.changes) {
    if (!('column' in change) || change.field !== undefined || change.change === 'retype_column') continue;
    const key = foldCase(change.column);
    if (change.change === 'add_column') changed.set(key, { name: change.column });
    else if (!by.conditional) dropped.add(key);
    if (change.change === 'rename_column') changed.set(foldCase(change.to), { name: change.to, was: key });
  }
  return new Contents({ earlier, by, changed, dropped });
}

/** A table that is only emptied, or only declared, is still filled by its live writers. */
function replaces({ draft }: Place, statement: Statement): boolean {
  const isWhole = statement.replaces || isDefinition(statement);
  return isWhole && !statement.conditional && !!draft?.writers.length;
}

/** A tag is a discovery, so the column has always held the data. A table's makes each column possible. */
function tag({ last, live }: Place, by: Statement, tagKeys: readonly string[]): void {
  for (const { column = WHOLE, ...each } of by.tags ?? []) {
    const isCertain = column !== WHOLE;
    const held = classesOf(each, tagKeys).map((className) => ({ className, isRaw: true, isCertain, by }));
    last.add(column, isCertain && live?.isProtected(foldCase(column)) ? held.map(asProtected) : held);
  }
}

/** Leaves each place with its last contents. The writes come each after those that it reads, as far as cycles allow. */
export function writesOf(statements: Statement[], places: Places, tagKeys: readonly string[]): Write[] {
  const writes: Write[] = [];
  const exists = new Map<Place, boolean>();
  /** The statements whose tags a table has. They outlast its rows. */
  const taggings = new Map<Place, Statement[]>();
  /** The live table that a renamed one was, whose tags it still has. */
  const origins = new Map<Place, Place>();
  /** By file, the last of its statements that changes a place. */
  const lastChanges = new Map<string, Map<Place, number>>();
  function forgetTags(place: Place): void {
    taggings.delete(place);
    origins.delete(place);
  }
  for (const statement of statements) {
    const { target, reads, where, index } = statement;
    if (!target) continue;
    const place = places.named(target.dataset);
    if (statement.ifNotExists && (exists.get(place) ?? place.draft?.live)) continue;
    if (statement.kind === 'drop' || isDefinition(statement)) exists.set(place, isDefinition(statement));
    const read = new Map(reads.map((name) => places.named(name)).map((source) => [source, source.last]));
    const newName = newNameOf(statement);
    if (statement.kind === 'drop') place.masks = Masks.goneWith(statement);
    else place.masks.apply(statement);
    if (newName !== undefined) {
      exists.set(place, false).set(places.named(newName), true);
      places.named(newName).last = altered(place.last, statement);
      [places.named(newName).masks, place.masks] = [place.masks, Masks.goneWith(statement)];
      taggings.set(places.named(newName), taggings.get(place) ?? []);
      origins.set(places.named(newName), origins.get(place) ?? place);
      if (!statement.conditional) forgetTags(place);
    } else if (statement.tags && statement.changes.length === 0) {
      addTo(taggings, place, statement);
    } else if (statement.kind === 'alter') place.last = altered(place.last, statement);
    else if (replaces(place, statement)) {
      const emptied = new Contents({ live: (origins.get(place) ?? place).live, keepsRows: false });
      place.last = origins.has(place) ? altered(emptied, statement) : emptied;
      for (const earlier of taggings.get(place) ?? []) tag(place, earlier, tagKeys);
    }
    if (statement.kind === 'drop' && !statement.conditional) forgetTags(place);
    tag(place, statement, tagKeys);
    writes.push({ statement, place, into: place.last, reads: read });
    lastChanges.set(where.file, (lastChanges.get(where.file) ?? new Map()).set(place, index));
  }

  // A script may copy a table and then change it. Any other reader gets what the change leaves.
  for (const { statement, place, reads } of writes) {
    const isStored = !isView(statement.target?.kind ?? 'table');
    for (const source of reads.keys()) {
      const changesLater = (lastChanges.get(statement.where.file)?.get(source) ?? -1) > statement.index;
      if (source !== place && !(isStored && changesLater)) reads.set(source, source.last);
    }
  }
  const writers = groupBy(writes.keys(), (write) => writes[write].place);
  const needs = (write: number): number[] =>
    [...writes[write].reads.keys()].flatMap((source) =>
      source === writes[write].place ? [] : (writers.get(source) ?? []),
    );
  return inDependencyOrder(writes.length, needs).map((write) => writes[write]);
}
