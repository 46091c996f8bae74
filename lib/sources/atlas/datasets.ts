/** What entities say of their own datasets. Unity Catalog knows its tables better, so nothing is said of those. */
import type { Attribute, Facts } from '@/lib/model/facts';
import { isCatalogName, isPath, MAX_NAME_LENGTH } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { storageName } from '@/lib/sources/addresses';
import { isNameable, isProcess, type Entities, type Entity } from './entities';
import { nameOfDataset } from './naming';

function columnsOf(entities: Entities, entity: Entity, dataset: string, at: Instant): Facts['columns'] {
  const lists = (['columns', 'partitionKeys'] as const).flatMap((links) =>
    entities
      .linked(entity, links)
      .sort((first, second) => (first?.attributes.position ?? 0) - (second?.attributes.position ?? 0)),
  );
  const columns = lists.flatMap((each, position) => {
    const { name: column, type, data_type, comment, description } = each?.attributes ?? {};
    if (column === undefined || column.length > MAX_NAME_LENGTH) return [];
    return {
      dataset,
      column,
      position,
      type: type ?? data_type ?? null,
      comment: comment ?? description ?? null,
      at,
    };
  });
  return columns.length === lists.length ? columns : [];
}

export function datasetFacts(entities: Entities, entity: Entity, at: Instant): Partial<Facts> | undefined {
  const { typeName, attributes, qualifiedName, origin } = entity;
  if (!isNameable(entity) || isProcess(entity) || entities.named(qualifiedName) !== entity) return undefined;
  const table =
    /storagedesc$/.test(typeName) && attributes.table ? entities.find(attributes.table, origin) : undefined;
  if (isNameable(table) && !table.isDeleted && !entity.isDeleted) {
    const [name, sameAs] = [storageName(attributes.location ?? ''), nameOfDataset(table)];
    // At the start of time, so that a table of Unity Catalog at the same place gives the name.
    const alias = { evidence: 'location', name, sameAs, column: null, sameAsColumn: null, at: 0 } as const;
    return isPath(name) && !isCatalogName(sameAs) ? { aliases: [alias] } : undefined;
  }
  const node = /(?:table|view|topic)$/i.test(typeName) && nameOfDataset(entity);
  if (!node || isCatalogName(node) || isPath(node)) return undefined;
  // A header may be that of a table whose name another has since taken.
  if (entity.isDeleted) return entity.detail === 2 ? { drops: [{ dataset: node, at }] } : undefined;
  const isView = /view$/i.test(typeName) || attributes.tableType === 'VIRTUAL_VIEW';
  const stated: [Attribute['name'], string | undefined][] = [
    ['owner', attributes.owner],
    ['comment', attributes.comment ?? attributes.description],
    ['kind', isView ? 'outside_view' : undefined],
  ];
  return {
    columns: columnsOf(entities, entity, node, at),
    attributes: stated.flatMap(([name, value]) => (value === undefined ? [] : { node, name, value, at })),
  };
}
