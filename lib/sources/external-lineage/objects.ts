/** External objects and their relationships as facts. One process states the relationships of each object. */
import type { Attribute, Facts, Flow } from '@/lib/model/facts';
import { shortHash } from '@/lib/model/hash';
import {
  dashboardName,
  foldCase,
  isCatalogName,
  isDatasetName,
  isPath,
  nodeSpelling,
  outsideTableName,
  splitParts,
} from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { storageName } from '@/lib/sources/addresses';
import { columnFlow, datasetFlow } from '@/lib/sources/mappings';
import { definitionWrite } from '@/lib/sources/source';
import type { End, ExternalObject, Relationship } from './format';

export const STATERS = 'declared://external/';

/** By `system_type`, where the scheme is not just that in lower case. */
const SCHEMES = new Map(
  Object.entries({
    amazon_redshift: 'redshift',
    azure_synapse: 'synapse',
    confluent: 'kafka',
    google_bigquery: 'bigquery',
    microsoft_fabric: 'fabric',
    microsoft_sql_server: 'mssql',
    postgresql: 'postgres',
    power_bi: 'powerbi',
    stream_native: 'streamnative',
    other: 'external',
  }),
);
const REPORT = /dashboard|report|workbook|sheet/i;
const REPORTING = ['powerbi', 'tableau', 'looker'];

export function staterOf(object: string): string {
  return STATERS + shortHash(foldCase(object), 16);
}

/** The object that answers for a relationship: its target, or else its source. */
export function ownerOf({ source, target }: Relationship): string | undefined {
  return (target.external_metadata ?? source.external_metadata)?.name;
}

function nameOfObject({ name, system_type, entity_type }: ExternalObject): string {
  const type = foldCase(system_type ?? 'other');
  const scheme = SCHEMES.get(type) ?? type.replace(/[^a-z]/g, '');
  if (REPORTING.includes(scheme) && REPORT.test(entity_type ?? ''))
    return nodeSpelling(dashboardName(scheme, `external/${name}`));
  const table = outsideTableName(scheme, 'external', name);
  return scheme && isDatasetName(table) && !isPath(table)
    ? table
    : outsideTableName('external', 'external', name);
}

/** Undefined for an end of an unknown kind. */
export function nameOfEnd(
  { table, volume, path, model_version: model, external_metadata: object }: End,
  objects: Map<string, ExternalObject>,
): string | undefined {
  if (object) return nameOfObject(objects.get(foldCase(object.name)) ?? object);
  if (model) return nodeSpelling(`model://catalog/${[model.name, model.version ?? []].flat().join('/')}`);
  if (path) return [storageName(path.url)].find(isPath);
  const parts = splitParts((table ?? volume)?.name ?? '');
  if (parts?.length !== 3) return undefined;
  return table
    ? [nodeSpelling(table.name)].find(isCatalogName)
    : foldCase(parts.join('/')).replace(/^/, '/Volumes/');
}

/** Undefined where the graph has no place for it: nothing flows out of a report or a model. */
export function flowsOfRelationship(
  relationship: Relationship,
  objects: Map<string, ExternalObject>,
): Flow[] | undefined {
  const [source, target] = [nameOfEnd(relationship.source, objects), nameOfEnd(relationship.target, objects)];
  if (source === undefined || target === undefined || !isDatasetName(source)) return undefined;
  const isRead = !isDatasetName(target);
  const flows = (relationship.columns ?? []).flatMap(({ source: from, target: to }) => {
    if (!from) return [];
    return isRead
      ? columnFlow('read', source, from, target)
      : columnFlow(to ? 'direct' : 'indirect', source, from, target, to || null);
  });
  return flows.length > 0 ? flows : [datasetFlow(isRead ? 'read' : 'table', source, target)];
}

/** All that an object's relationships say, which ends what they said before. */
export function statedFacts(
  object: string,
  flows: Flow[],
  at: Instant,
): Pick<Facts, 'writes' | 'attributes'> {
  const node = staterOf(object);
  return {
    writes: [definitionWrite(node, flows, at, 'declared')],
    attributes: [{ node, name: 'label', value: `External lineage of ${object}`, at }],
  };
}

export function objectFacts(object: ExternalObject, at: Instant): Pick<Facts, 'columns' | 'attributes'> {
  const node = nameOfObject(object);
  const isDataset = isDatasetName(node);
  const stated: [Attribute['name'], string | null | undefined][] = [
    ['label', isDataset ? undefined : object.name],
    ['owner', object.owner],
    ['comment', object.description],
  ];
  const columns = isDataset ? (object.columns ?? []).filter(Boolean) : [];
  return {
    columns: columns.map((column, position) => ({
      dataset: node,
      column,
      position,
      type: null,
      comment: null,
      at,
    })),
    attributes: stated.flatMap(([name, value]) => (value ? { node, name, value, at } : [])),
  };
}
