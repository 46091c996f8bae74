/** Classifications as tags. Purview's for personal data get the classes that Databricks gives. */
import type { Tagging } from '@/lib/model/facts';
import { foldCase } from '@/lib/model/names';
import type { Tag } from '@/lib/model/tags';
import type { Instant } from '@/lib/model/time';
import { holdsData, type Entities, type Entity } from './entities';

/** The first that matches counts. */
const CLASSES: [RegExp, string][] = [
  [/\.EMAIL$/, 'email_address'],
  [/\.PERSONAL\.NAME$/, 'name'],
  [/PHONE/, 'phone_number'],
  [/\.IP_?ADDRESS$/, 'ip_address'],
  [/PHYSICAL_?ADDRESS|GEOLOCATION|GPS_COORDINATES/, 'location'],
  [/CREDIT_CARD/, 'credit_card'],
  [/IBAN/, 'iban_code'],
  [/\.US\.SOCIAL_SECURITY_NUMBER$/, 'us_ssn'],
];
/** `GOVERNMENT` also has the names of cities and states. */
const PERSONAL = /\.PERSONAL\.|\.GOVERNMENT\..*(?:NUMBER|_ID|CARD|LICENSE|PASSPORT)|BANK_ACCOUNT|DEBIT_CARD/;

function tagOf(classification: string): Tag {
  const own = classification.startsWith('MICROSOFT.') ? classification : '';
  const [, known] = CLASSES.find(([pattern]) => pattern.test(own)) ?? [];
  const personal = known ?? (PERSONAL.test(own) ? foldCase(own.slice(own.lastIndexOf('.') + 1)) : undefined);
  return { name: personal ? `class.${personal}` : classification, value: null };
}

/** Each column is its own author, so that a file with some of a table's columns takes no tag off the others. */
export function taggingOf(entities: Entities, entity: Entity, at: Instant): Tagging | undefined {
  const { classifications, isDeleted } = entity;
  const end = classifications && !isDeleted && holdsData(entity) && entities.endOf(entity);
  if (!end) return undefined;
  const { dataset, column = null } = end;
  const tags = new Map(classifications.map(tagOf).map((tag) => [tag.name, { ...tag, column }]));
  return {
    dataset,
    by: column === null ? 'atlas' : `atlas/${foldCase(column)}`,
    tags: [...tags.values()],
    at,
  };
}
