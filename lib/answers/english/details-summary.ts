/** The details of a dataset or a job have no one line of their own, since a page shows them whole. */
import { asCode } from '@/lib/answers/describe';
import type { NodeRef } from '@/lib/answers/shapes/common';
import type { DatasetDetails, ProcessDetails } from '@/lib/answers/shapes/details';
import type { Part } from '@/lib/answers/shapes/english';
import { nounOf, roleOf } from '@/lib/model/kinds';
import { foldCase } from '@/lib/model/names';
import { counted, firstFew, inWords } from '@/lib/model/wording';

const MOST_NAMED = 5;

function listed(names: string[], total = names.length): string {
  return inWords.format(firstFew(names.map(asCode), MOST_NAMED, total));
}

const labelsOf = (refs: NodeRef[]): string[] => refs.map(({ label }) => label);

function ownerSummary(name: string, owner: string | null): string {
  return owner === null ? `No owner of ${name} is on record.` : `${name} is owned by ${asCode(owner)}.`;
}

export function datasetSummary(details: DatasetDetails, part: Part | null): string {
  const { root, owner, columns } = details;
  const column = columns.find((each) => foldCase(each.column) === foldCase(root.column ?? ''));
  const [table, name] = [asCode(root.dataset), asCode(root.name)];
  if (part === 'owner') return ownerSummary(table, owner);
  if (part === 'writers' || part === 'readers') {
    const labels = labelsOf(details[part].map(({ process }) => process));
    const done = part === 'writers' ? 'written' : 'read';
    if (labels.length === 0) return `Nothing on record has ${done} ${table}.`;
    return `${table} has been ${done} by ${listed(labels, details[`total_${part}`])}${labels.length > 1 ? ', the latest first' : ''}.`;
  }
  if (part === 'tags') {
    const tags = (column ?? details).tags.map(({ name, value }) =>
      value === null ? name : `${name}=${value}`,
    );
    return tags.length === 0 ? `${name} has no tags of its own.` : `${name} is tagged ${listed(tags)}.`;
  }
  if (column)
    return column.type ? `${name} has the type ${asCode(column.type)}.` : `The type of ${name} is not known.`;
  const names = columns.map((each) => each.column);
  const has =
    names.length === 0 ? 'no known columns' : `${counted(names.length, 'column')}: ${listed(names)}`;
  return `The ${nounOf(root.kind)} ${table} has ${has}.${part === 'all' && owner !== null ? ` ${ownerSummary('It', owner)}` : ''}`;
}

export function processSummary(details: ProcessDetails, part: Part | null): string {
  const name = asCode(details.process.label);
  const [run] = details.runs;
  const does = (verb: 'reads' | 'writes'): string =>
    `${verb} ${details[verb].length === 0 ? 'nothing on record' : listed(labelsOf(details[verb]))}`;
  if (part === 'owner') return ownerSummary(name, details.owner);
  if (part === 'reads' || part === 'writes') return `${name} ${does(part)}.`;
  const also = roleOf(details.process.kind) === 'process' ? `; it ${does('writes')}` : '';
  if (part !== 'runs') return `${name} ${does('reads')}${also}.`;
  if (!run) return `No run of ${name} is on record.`;
  return `The latest run of ${name} started at ${run.started}${run.state ? `, and is on record as ${run.state}` : ''}.`;
}
