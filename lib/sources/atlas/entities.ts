/** The entities of all the files of one import, which refer to one another. */
import { Problem } from '@/lib/model/errors';
import { MAX_NAME_LENGTH } from '@/lib/model/names';
import { formatCount } from '@/lib/model/wording';
import type { InputFile } from '@/lib/sources/files/walk';
import type { Document, RawEntity, Reference } from './format';
import { nameOfDataset, splitColumn, type Identity } from './naming';

const MAX_ENTITIES = 500_000;
const LINEAGE_RELATIONSHIP =
  /^(?:dataset_process_inputs|process_dataset_outputs|direct_lineage_dataset_dataset)$/;
const DATA_TYPE = /(?:table|view|column|path|topic|file|set|object|directory)$/i;
const PROCESS_TYPE =
  /process|operation|activity|query|procedure|function|job|notebook|task|lineage|pipeline|package|(?:^|_)(?:run|etl)$/i;

type Links = 'inputs' | 'outputs' | 'columnLineages' | 'columns' | 'partitionKeys';

export interface Entity extends Identity {
  attributes: NonNullable<RawEntity['attributes']>;
  /** 0: known only from a reference; 1: a header, as in a lineage response; 2: whole. */
  detail: number;
  updateTime: number;
  isDeleted: boolean;
  /** Its own, without those that were propagated to it. Undefined if the file does not say. */
  classifications?: string[];
  origin: Origin;
}

/** A document, within which a negative guid stands for an entity that has none yet. */
export interface Origin {
  input: InputFile;
  number: number;
}

export interface End {
  dataset: string;
  column?: string;
}

export interface Relation {
  from: Reference;
  to: Reference;
  columnMapping: unknown;
  origin: Origin;
}

const guidKey = (guid: string, { number }: Origin): string =>
  guid.startsWith('-') ? `${number} ${guid}` : guid;
const isRemoved = (reference: Reference): boolean => reference.relationshipStatus === 'DELETED';

/** Of two tellings of one entity, or two entities of one name. */
function isBetter(one: Entity, other: Entity | undefined): boolean {
  return (
    !other || (one.detail - other.detail || one.updateTime - other.updateTime || Number(one.isDeleted)) > 0
  );
}

export function holdsData({ typeName }: Entity): boolean {
  return DATA_TYPE.test(typeName);
}

export function isProcess({ typeName, attributes }: Entity): boolean {
  if (attributes.inputs || attributes.outputs || attributes.columnMapping) return true;
  return !DATA_TYPE.test(typeName) && PROCESS_TYPE.test(typeName);
}

function isColumn({ typeName }: Entity): boolean {
  return /column$/i.test(typeName);
}

export class Entities {
  readonly relations: Relation[] = [];
  private readonly byGuid = new Map<string, Entity>();
  private byName: Map<string, Entity> | undefined;
  private documents = 0;

  /** Gives how many entities and relationships the document has. */
  add(document: Document, input: InputFile): number {
    const origin = { input, number: this.documents++ };
    const { entity, entities, referredEntities, guidEntityMap, relations, relationship } = document;
    const whole = [entity ?? [], entities ?? []].flat().map((each, place) => [`-#${place}`, each] as const);
    const all = [...whole, ...Object.entries(referredEntities ?? {}), ...Object.entries(guidEntityMap ?? {})];
    for (const [key, each] of all)
      this.keep(each.guid ?? key, each, each === guidEntityMap?.[key] ? 1 : 2, origin);
    for (const { fromEntityId, toEntityId, columnMapping } of relations ?? [])
      this.relations.push({ from: { guid: fromEntityId }, to: { guid: toEntityId }, columnMapping, origin });
    if (
      relationship &&
      LINEAGE_RELATIONSHIP.test(relationship.typeName) &&
      relationship.status !== 'DELETED'
    ) {
      const { typeName, end1, end2, attributes } = relationship;
      // Atlas has the process first in both of its relationships, and Purview has them in the order of the flow.
      const isReversed =
        typeName === 'dataset_process_inputs' &&
        PROCESS_TYPE.test(end1.typeName ?? '') &&
        !DATA_TYPE.test(end1.typeName ?? '');
      const [from, to] = isReversed ? [end2, end1] : [end1, end2];
      this.relations.push({ from, to, columnMapping: attributes?.columnMapping, origin });
    }
    if (this.byGuid.size + this.relations.length > MAX_ENTITIES)
      throw new Problem(
        'too_large',
        `one import takes ${formatCount(MAX_ENTITIES)} entities and relations at most.`,
      );
    return all.length + Number(Boolean(relationship));
  }

  all(): Iterable<Entity> {
    return this.byGuid.values();
  }

  /** Atlas keeps a deleted entity beside the one that took its name. This gives the living one. */
  named(qualifiedName: string): Entity | undefined {
    if (!this.byName) {
      this.byName = new Map();
      for (const each of this.all()) {
        const other = this.byName.get(each.qualifiedName);
        if (other && other.isDeleted !== each.isDeleted ? other.isDeleted : isBetter(each, other))
          this.byName.set(each.qualifiedName, each);
      }
    }
    return this.byName.get(qualifiedName);
  }

  find(reference: Reference, origin: Origin): Entity | undefined {
    const { guid, typeName, uniqueAttributes, entityStatus } = reference;
    const found = guid ? this.byGuid.get(guidKey(guid, origin)) : undefined;
    const qualifiedName = (uniqueAttributes?.qualifiedName ?? reference.qualifiedName)?.trim();
    if (found || !qualifiedName) return found;
    const isDeleted = entityStatus === 'DELETED';
    const namesake = isDeleted ? undefined : this.named(qualifiedName);
    if (namesake && !namesake.isDeleted) return namesake;
    return {
      typeName: typeName ?? '',
      qualifiedName,
      attributes: {},
      detail: 0,
      updateTime: 0,
      isDeleted,
      origin,
    };
  }

  /** Each is undefined where the import lacks it. */
  linked({ attributes, origin }: Entity, links: Links): (Entity | undefined)[] {
    return (attributes[links] ?? [])
      .filter((each) => !isRemoved(each) && each.entityStatus !== 'DELETED')
      .map((each) => this.find(each, origin))
      .filter((each) => !each?.isDeleted);
  }

  /** The dataset or column that it is. */
  endOf(entity: Entity): End | undefined {
    if (!isNameable(entity) || isProcess(entity)) return undefined;
    if (!isColumn(entity)) return { dataset: nameOfDataset(entity) };
    const { table, name } = entity.attributes;
    const split = splitColumn(entity);
    const parent = table && this.find(table, entity.origin);
    const owner = isNameable(parent)
      ? parent
      : split && (this.named(split.table.qualifiedName) ?? split.table);
    const column = name ?? split?.column;
    return owner && column ? { dataset: nameOfDataset(owner), column } : undefined;
  }

  private keep(guid: string, raw: RawEntity, detail: number, origin: Origin): void {
    const attributes = { ...raw.attributes };
    const { qualifiedName } = attributes;
    if (!qualifiedName) return;
    // A relationship tells whether it still holds, and the attribute of the same name tells what it leads to.
    for (const links of ['inputs', 'outputs', 'columnLineages', 'columns', 'partitionKeys'] as const) {
      const related = raw.relationshipAttributes?.[links];
      const plain = new Map(attributes[links]?.map((each) => [each.guid, each]));
      if (related && (related.length > 0 || plain.size === 0))
        attributes[links] = related.map((each) => ({ ...(each.guid && plain.get(each.guid)), ...each }));
    }
    attributes.table ??= raw.relationshipAttributes?.table;
    attributes.query ??= raw.relationshipAttributes?.query;
    const { typeName, updateTime = 0, status } = raw;
    // A header may have an empty list where none was asked for, which must take no tag off.
    const classifications = detail === 2 || raw.classifications?.length ? raw.classifications : undefined;
    const entity = {
      typeName,
      qualifiedName,
      attributes,
      detail,
      updateTime,
      isDeleted: status === 'DELETED',
      classifications: classifications
        ?.filter(({ entityGuid }) => (entityGuid ?? guid) === guid)
        .map((each) => each.typeName),
      origin,
    };
    const key = guidKey(guid, origin);
    if (isBetter(entity, this.byGuid.get(key))) this.byGuid.set(key, entity);
  }
}

export function isNameable(entity: Entity | undefined): entity is Entity {
  return entity !== undefined && entity.qualifiedName.length <= MAX_NAME_LENGTH;
}
