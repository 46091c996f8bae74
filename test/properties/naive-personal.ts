/** The rules that docs/personal-data.md outlines, applied slowly: one class and one step of time after another. */
import { groupBy } from '@/lib/model/multimap';
import type { Status } from '@/lib/model/personal';
import {
  COLUMNS,
  datasetOf,
  DECIDED_CLASS,
  type Happening,
  isView,
  TABLES,
  type World,
  type Write,
} from './personal-world';

export interface Edge {
  source: string;
  target: string;
  does: 'direct' | 'masked' | 'counted' | 'table' | 'read';
  /** Only SQL tells of that. */
  decrypts?: boolean;
}

/** By a path that holds, by one that has ended, or across a hop. */
type Way = 'live' | 'kept' | 'hop';
interface Holding {
  name: string;
  way: Way;
  isRaw: boolean;
  distance: number;
}

const columnsOf = (table: string): string[] => COLUMNS.map((column) => `${table}#${column}`);
const storesNothing = (name: string): boolean => isView(name) || name.startsWith('dashboard:');
const isReplacement = ({ replaces, flows, table }: Write): boolean =>
  replaces && flows.some(({ source }) => datasetOf(source) !== table);

const empties = (each: Happening, table: string): boolean =>
  each.is === 'write' &&
  each.table === table &&
  each.replaces &&
  each.flows.length > 0 &&
  each.flows.every(({ source }) => datasetOf(source) !== table);

function edgesOf({ flows, toldBy }: Write): Edge[] {
  return flows.map(({ source, target, transform }) => {
    const isKnown = toldBy !== 'catalog' && (transform === 'masked' || transform === 'counted');
    return {
      source,
      target,
      does: isKnown ? transform : 'direct',
      decrypts: toldBy === 'sql' && transform === 'decrypted',
    };
  });
}

export function edgesAfter(happenings: Happening[]): Edge[] {
  let edges: Edge[] = [];
  for (const each of happenings) {
    if (each.is === 'write' && isReplacement(each))
      edges = edges.filter(({ target }) => datasetOf(target) !== each.table);
    if (each.is === 'write') edges.push(...edgesOf(each));
    if (each.is === 'hop') edges.push({ source: each.source, target: each.table, does: 'table' });
    if (each.is === 'read') edges.push({ source: each.source, target: each.dashboard, does: 'read' });
  }
  // A read of a whole dataset gives way to one of its columns.
  const readsColumnOf = (read: Edge): boolean =>
    edges.some(({ source, target }) => target === read.target && source.startsWith(`${read.source}#`));
  return edges.filter((edge) => edge.does !== 'read' || !readsColumnOf(edge));
}

/** Keeps the nearest of each kind of holding. */
function nearest(holdings: Holding[]): Holding[] {
  const farthestFirst = holdings.toSorted((a, b) => b.distance - a.distance);
  return [...new Map(farthestFirst.map((each) => [`${each.name} ${each.way} ${each.isRaw}`, each])).values()];
}

function closure(start: Holding[], next: (holding: Holding) => Holding[]): Holding[] {
  const sizeOf = (all: Holding[]): string => `${all.length} ${all.reduce((n, h) => n + h.distance, 0)}`;
  for (let all = nearest(start); ;) {
    const more = nearest([...all, ...all.flatMap(next)]);
    if (sizeOf(more) === sizeOf(all)) return all;
    all = more;
  }
}

export interface Expected {
  status: Status;
  isRaw: boolean;
  /** Which of the rules gave the status, or would have but for a mask; and the edges of its shortest path. */
  rule: number;
  distance: number;
  /** Whether every edge of that path must hold now. */
  isLive: boolean;
}

export class Naive {
  readonly past: Happening[];
  readonly edges: Edge[];

  /** Whether a decision is due is the review's to say, and is tested there. */
  constructor(
    private readonly world: World,
    private readonly step: number,
    private readonly isDue: (column: string) => boolean,
  ) {
    this.past = world.happenings.slice(0, step + 1);
    this.edges = edgesAfter(this.past);
  }

  private verdictOn(name: string): string | undefined {
    const found = this.world.decisions.find(({ column, step }) => column === name && step <= this.step);
    return found && (found.verdict === 'personal' || !this.isDue(name)) ? found.verdict : undefined;
  }

  private isStopped(name: string): boolean {
    return ['anonymised', 'not_personal'].includes(this.verdictOn(name) ?? '');
  }

  /** By its present SQL, and for all time. A decision that it is safe outweighs that. */
  private decrypts(name: string): boolean {
    if (this.isStopped(name) || this.verdictOn(name) === 'protected') return false;
    return this.edges.some(({ target, decrypts }) => target === name && decrypts);
  }

  private isDropped(name: string): boolean {
    return this.past.some((each) => each.is === 'drop' && each.column === name);
  }

  private hasMask(name: string): boolean {
    const masked = this.past.flatMap((each) => (each.is === 'mask' ? each.column : []));
    return masked.findLast((column) => datasetOf(column) === datasetOf(name)) === name;
  }

  /** A mark is a discovery: it counts from the start, until it is last taken off. */
  isSeed(name: string, className: string, step = this.step): boolean {
    if (this.verdictOn(name) === 'personal' && className === DECIDED_CLASS) return true;
    return (this.isStopped(name) ? ['tag'] : ['tag', 'classification']).some((kind) => {
      const marks = this.past.flatMap((each, at) =>
        each.is === kind && 'classes' in each && 'column' in each && each.column === name
          ? { at, has: each.classes.includes(className) }
          : [],
      );
      return marks.some(({ has }, place) => has && (marks[place + 1]?.at ?? Infinity) > step);
    });
  }

  hasTableTag(table: string, className: string): boolean {
    const tags = this.past.filter((each) => each.is === 'table tag');
    return tags.findLast((each) => each.table === table)?.classes.includes(className) ?? false;
  }

  /** A decision does not cover rows that are gone, from a source that the column no longer has. */
  private escapesDecision(source: string, target: string, step: number): boolean {
    const isEmptied = this.past.slice(step + 1).some((each) => empties(each, datasetOf(target)));
    const stillFeeds = this.edges.some((edge) => edge.source === source && edge.target === target);
    return !stillFeeds && (isView(target) || isEmptied);
  }

  private arriving(from: Holding, name: string, way: Way, isMasked = false, step = this.step): Holding[] {
    const isJudged = step === this.step || !this.escapesDecision(from.name, name, step);
    if (isJudged && this.isStopped(name)) return [];
    const isRaw = from.isRaw && !isMasked && !(isJudged && this.verdictOn(name) === 'protected');
    return [{ name, way, isRaw: isRaw || this.decrypts(name), distance: from.distance + 1 }];
  }

  private along(edges: Edge[], from: Holding, way: Way, step = this.step): Holding[] {
    return edges
      .filter(({ source, does }) => source === from.name && does !== 'counted')
      .flatMap(({ target, does }) => this.arriving(from, target, way, does === 'masked', step));
  }

  private seeds(className: string, way: Way, step = this.step): Holding[] {
    return TABLES.flatMap(columnsOf)
      .filter((name) => this.isSeed(name, className, step))
      .map((name) => ({ name, way, isRaw: this.verdictOn(name) !== 'protected', distance: 0 }));
  }

  /** What each write took from columns that then held the data. A replacement that reads its own table keeps them. */
  private stored(className: string): Holding[] {
    let stored: Holding[] = [];
    for (const [step, each] of this.past.entries()) {
      if (each.is !== 'write' || isView(each.table) || each.flows.length === 0) continue;
      const edges = edgesAfter(this.past.slice(0, step + 1));
      const left = stored.filter(({ name }) => !empties(each, datasetOf(name)));
      const moving = [...edgesOf(each), ...edges.filter(({ target }) => isView(target))];
      const readable = closure([...this.seeds(className, 'kept', step), ...left], (from) =>
        this.along(moving, from, 'kept', step),
      );
      stored = nearest([
        ...left,
        ...readable.flatMap((from) => this.along(edgesOf(each), from, 'kept', step)),
      ]);
    }
    return stored;
  }

  private holdings(className: string): Holding[] {
    const inTaggedTables = TABLES.filter((table) => this.hasTableTag(table, className))
      .flatMap(columnsOf)
      .flatMap((name) => this.arriving({ name, way: 'hop', isRaw: true, distance: -1 }, name, 'hop'));
    const live = closure(this.seeds(className, 'live'), (from) => this.along(this.edges, from, 'live'));
    const start = [...live, ...this.stored(className), ...inTaggedTables];
    return closure(start, (from) => {
      // A path that holds is shown before a shorter one that has ended.
      if (from.way === 'kept' && live.some(({ name, isRaw }) => name === from.name && isRaw >= from.isRaw))
        return [];
      const whole = this.edges.filter(({ source }) => source === datasetOf(from.name));
      const edges = this.edges.filter(({ target }) => from.way !== 'kept' || storesNothing(target));
      return [
        ...this.along(edges, from, from.way),
        ...whole
          .flatMap(({ target, does }) => (does === 'read' ? target : columnsOf(target)))
          .flatMap((name) => this.arriving(from, name, 'hop')),
      ];
    });
  }

  /** Of one class, by the name of each column or dashboard that has any. */
  findings(className: string): Map<string, Expected> {
    const found = new Map<string, Expected>();
    for (const [name, own] of groupBy(this.holdings(className), (each) => each.name)) {
      if (this.isDropped(name)) continue;
      const by = (way: Way, isRaw: boolean): Holding[] =>
        own.filter((each) => each.way === way && each.isRaw === isRaw);
      const isGuarded = this.hasMask(name) || this.verdictOn(name) === 'protected';
      const rules: [Status, Holding[]][] = [
        ['tagged', this.isSeed(name, className) ? own : []],
        ['inherited', by('live', true)],
        [storesNothing(name) ? 'inherited' : 'residual', by('kept', true)],
        ['possible', by('hop', true)],
        ['protected', by('live', false)],
        [storesNothing(name) ? 'protected' : 'residual', by('kept', false)],
        ['possible', by('hop', false)],
      ];
      const rule = rules.findIndex(([, holdings]) => holdings.length > 0);
      const [status, reasons] = rules[rule];
      found.set(name, {
        status: isGuarded && status !== 'tagged' ? 'protected' : status,
        rule,
        isLive: reasons.every(({ way }) => way === 'live'),
        isRaw: !this.hasMask(name) && own.some(({ isRaw }) => isRaw),
        distance: Math.min(...reasons.map(({ distance }) => distance)),
      });
    }
    return found;
  }
}
