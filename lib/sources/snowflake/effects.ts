/** What a statement does to datasets, whenever it runs. */
import type { Flow } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, nodeKey, outsideProcessName, outsideTableName } from '@/lib/model/names';
import { storageName } from '@/lib/sources/addresses';
import { columnFlow, datasetFlow } from '@/lib/sources/mappings';
import { distinctFlows } from '@/lib/sources/sql/flows';
import { redactedPath } from '@/lib/sql-lineage/resolve/paths';
import type { Access, Identity, SnowflakeObject } from './statement';

export interface Effects {
  process: string;
  writes: { target: string; flows: Flow[]; replaces: boolean }[];
  /** What it shows to be so without making it so: who reads a column, and what lies under a view. */
  sightings: { scope: string; flows: Flow[] }[];
  reads: string[];
  views: string[];
  drops: string[];
  renames: { from: string; to: string }[];
  /** Snowflake cut the record short. */
  isTruncated: boolean;
}

interface Column {
  dataset: string;
  column: string;
}

/** Functions, procedures, sequences and policies hold no rows. A new kind of object does if it has columns. */
const DATASET = /(?:^|[ _])(?:table|view|stream|stage)$/i;
const STAGE_MARKS = new Map([
  ['table', '@%'],
  ['user', '@~'],
]);
const TRUNCATED = 'TRUNCATED';

const keyOf = ({ dataset, column }: Column): string => `${nodeKey(dataset)}\0${foldCase(column)}`;

class Reader {
  readonly effects: Effects;
  private readonly underViews: Flow[] = [];
  private readonly direct: Map<string, string[]>;
  private readonly base: Map<string, string[]>;

  constructor(
    private readonly access: Access,
    private readonly account: string,
  ) {
    const process = outsideProcessName('snowflake', account);
    this.effects = {
      process,
      writes: [],
      sightings: [],
      reads: [],
      views: [],
      drops: [],
      renames: [],
      isTruncated: false,
    };
    this.direct = this.columnsByDataset(access.direct_objects_accessed);
    this.base = this.columnsByDataset(access.base_objects_accessed);
    this.read();
  }

  private nameOf(object: Identity): string | undefined {
    const { objectDomain, objectName, stageKind, location } = object;
    const holdsRows = DATASET.test(objectDomain ?? 'table') || 'columns' in object || 'columnName' in object;
    if (location && /^\w+:\/\//.test(location)) return storageName(redactedPath(location));
    if (objectName === TRUNCATED) this.effects.isTruncated = true;
    if (!objectName || objectName === TRUNCATED || !holdsRows) return undefined;
    const mark = /stage$/i.test(objectDomain ?? '')
      ? (STAGE_MARKS.get(foldCase(stageKind ?? '')) ?? '@')
      : '';
    const name = outsideTableName('snowflake', this.account, mark + objectName.replaceAll('"', ''));
    if (/^(?:view|stream)$/i.test(objectDomain ?? '')) this.effects.views.push(name);
    return name;
  }

  private columnsByDataset(objects: SnowflakeObject[]): Map<string, string[]> {
    const found = new Map<string, string[]>();
    for (const each of objects) {
      const [name, columns] = [
        this.nameOf(each),
        (each.columns ?? []).flatMap(({ columnName }) => columnName || []),
      ];
      if (name !== undefined) found.set(name, [...(found.get(name) ?? []), ...columns]);
    }
    return found;
  }

  private columnsOf(sources: (Identity & { columnName?: string | null })[] | null | undefined): Column[] {
    return (sources ?? []).flatMap((each) => {
      const dataset = this.nameOf(each);
      return dataset !== undefined && each.columnName ? { dataset, column: each.columnName } : [];
    });
  }

  /** What lies under one view goes to that view. Under several it could be any, so it goes past them. */
  private columnFlows(target: string, { columns }: SnowflakeObject): Flow[] {
    return (columns ?? []).flatMap(({ columnName, directSources, baseSources }) => {
      if (!columnName) return [];
      const [direct, base] = [this.columnsOf(directSources), this.columnsOf(baseSources)];
      const [directKeys, baseKeys] = [new Set(direct.map(keyOf)), new Set(base.map(keyOf))];
      const views = direct.filter((each) => !baseKeys.has(keyOf(each)));
      const under = base.filter((each) => !directKeys.has(keyOf(each)));
      const into = (to: Column) => (from: Column) =>
        columnFlow('direct', from.dataset, from.column, to.dataset, to.column);
      if (views.length === 1) for (const flow of under.map(into(views[0]))) this.underViews.push(flow);
      return [...direct, ...(views.length === 1 ? [] : under)].map(
        into({ dataset: target, column: columnName }),
      );
    });
  }

  private flowsInto(target: string, direct: Flow[], inputs: string[], isAlone: boolean): Flow[] {
    const sources = inputs.filter((input) => input !== target);
    if (!isAlone && sources.length > 1) {
      const unpaired = sources.map((source) => datasetFlow('unpaired', source, this.effects.process));
      return direct.length > 0 ? direct : [datasetFlow('write', null, target), ...unpaired];
    }
    // A column that is read and feeds no other must decide which rows, unless no columns are told at all.
    const flowing = new Set(
      direct.map(({ source, sourceColumn }) => keyOf({ dataset: source ?? '', column: sourceColumn ?? '' })),
    );
    const steering = sources.flatMap((dataset) =>
      (isAlone && direct.length > 0 && !this.effects.isTruncated ? (this.direct.get(dataset) ?? []) : [])
        .filter((column) => !flowing.has(keyOf({ dataset, column })))
        .map((column) => columnFlow('indirect', dataset, column, target)),
    );
    const flows = [...direct, ...steering, ...sources.map((source) => datasetFlow('table', source, target))];
    return flows.length > 0 ? flows : [datasetFlow('write', null, target)];
  }

  private read(): void {
    const { effects, direct, base, underViews } = this;
    const views = [...direct.keys()].filter((name) => !base.has(name));
    const under = [...base.keys()].filter((name) => !direct.has(name));
    if (views.length === 1) for (const name of under) underViews.push(datasetFlow('table', name, views[0]));
    const inputs = [...direct.keys(), ...(views.length === 1 ? [] : under)];

    const modified = this.access.objects_modified.flatMap((object) => {
      const target = this.nameOf(object);
      return target === undefined ? [] : { target, flows: this.columnFlows(target, object) };
    });
    const byTarget = groupBy(modified, ({ target }) => target);
    for (const [target, own] of byTarget) {
      const flows = this.flowsInto(
        target,
        own.flatMap(({ flows }) => flows),
        inputs,
        byTarget.size === 1,
      );
      effects.writes.push({ target, flows: distinctFlows(flows), replaces: false });
    }
    if (byTarget.size === 0)
      for (const [dataset, columns] of new Map([...base, ...direct])) this.addRead(dataset, columns);
    for (const [scope, flows] of groupBy(underViews, ({ target }) => target))
      effects.sightings.push({ scope, flows: distinctFlows(flows) });
    for (const definition of this.access.object_modified_by_ddl) this.define(definition);
  }

  private addRead(dataset: string, columns: string[]): void {
    const { process, reads, sightings } = this.effects;
    reads.push(dataset);
    const flows = [...new Set(columns)].sort().map((column) => columnFlow('read', dataset, column, process));
    if (flows.length > 0) sightings.push({ scope: process, flows });
  }

  private define({ operationType, properties, ...identity }: Access['object_modified_by_ddl'][number]): void {
    const { writes, drops, renames, isTruncated } = this.effects;
    const name = this.nameOf(identity);
    if (name === undefined) return;
    const [renamed, swapped] = [properties.objectName, properties.swapTargetName].map((objectName) =>
      operationType === 'ALTER' && objectName ? this.nameOf({ ...identity, objectName }) : undefined,
    );
    const copy = (source: string, target: string): void =>
      void writes.push({ target, flows: [datasetFlow('table', source, target)], replaces: false });
    if (operationType === 'DROP') drops.push(name);
    if (operationType === 'UNDROP') this.addRead(name, []);
    if (swapped) copy(swapped, name);
    if (renamed && nodeKey(renamed) !== nodeKey(name)) {
      renames.push({ from: name, to: renamed });
      copy(name, renamed);
    }
    if (operationType !== 'CREATE' && operationType !== 'REPLACE') return;
    const own = writes.find(({ target }) => target === name);
    const readsOthers = own?.flows.some(({ source }) => source !== null && source !== name);
    if (own) own.replaces = Boolean(readsOthers) && !isTruncated;
    // A view's sources are known only from those who read it, so they outlive its definition.
    else
      writes.push({
        target: name,
        flows: [datasetFlow('write', null, name)],
        replaces: operationType === 'REPLACE' && /table$/i.test(identity.objectDomain ?? ''),
      });
  }
}

export function effectsOf(access: Access, account: string): Effects {
  return new Reader(access, account).effects;
}
