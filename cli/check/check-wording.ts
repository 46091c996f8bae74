/** The words that the terminal and Markdown share. `show` makes a name, type or other outside text safe. */
import { stringify } from 'yaml';
import type {
  AddedViolation,
  CheckedChange,
  CheckedPolicies,
  Dependant,
  Finding,
  Where,
} from '@/lib/answers/shapes/check';
import type { NodeRef } from '@/lib/answers/shapes/common';
import { roleOf } from '@/lib/model/kinds';
import { formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';

export type Show = (text: string) => string;

const USES: Record<Dependant['via'], string> = {
  direct: 'takes its value',
  indirect: 'joins, filters or groups by it',
  read: 'reads it',
  table: 'reads it',
  statement: 'names it',
};

export const whereText = ({ file, line }: Where): string => `${file}:${line}`;

export function changeText({ name, change, from, to, conditional }: CheckedChange, show: Show): string {
  const verb = { drop: 'dropped', rename: 'renamed', retype: 'retyped' }[change];
  const ends = `${from === null ? '' : ` from ${show(from)}`}${to === null ? '' : ` to ${show(to)}`}`;
  return `${show(name)} is ${verb}${ends}${conditional ? ', if that statement runs' : ''}`;
}

export function harmlessText(change: CheckedChange, show: Show): string {
  const mended = change.mended > 0 ? `; these files mend ${counted(change.mended, 'dependant')}` : '';
  return changeText(change, show) + mended;
}

export function dependantText({ name, label, kind }: NodeRef): string {
  return roleOf(kind) === 'dataset' || label === name ? name : `${label} (${name})`;
}

export function useText({ via, possible, columns, still_used }: Dependant, show: Show): string {
  const use = possible ? 'may use it: its columns are unknown' : USES[via];
  const into = columns.length > 0 ? ` into ${columns.map(show).join(', ')}` : '';
  return use + into + (still_used ? `, at ${show(whereText(still_used))}` : '');
}

/** It says which column holds which class. */
export function exposureText(added: AddedViolation, show: Show): string {
  const { standing, dataset, column, label, kind, classes, from, downstream } = added;
  const name = column === null ? dependantText({ name: dataset, label, kind }) : formatName(dataset, column);
  const source = from === null ? '' : `${downstream ? ', downstream of' : ' from'} ${show(from)}`;
  return `${show(name)} ${standing === 'possible' ? 'may' : 'would'} get ${classes.map(show).join(', ')}${source}`;
}

export function unlistedText({ total, added }: CheckedPolicies): string[] {
  const more = total.violation + total.possible + total.excepted - added.length;
  return more > 0 ? [`Not listed: ${counted(more, 'more policy finding')}.`] : [];
}

/** Those beyond the first `listed`. */
export function othersText({ total, hidden }: Finding, listed: number): string | undefined {
  const more = total - hidden - listed;
  const parts = [more > 0 ? `${more} more` : [], hidden > 0 ? `${hidden} that you may not see` : []].flat();
  return parts.length === 0 ? undefined : `${listed > 0 ? 'and ' : ''}${parts.join(', and ')}`;
}

/** Entries for the acknowledgement file, which it refuses until each has a reason. */
export function entriesText(findings: Finding[]): string {
  const entries = findings.map(({ name, change, to, total }) => {
    return { name, change, to: to ?? undefined, dependants: total, reason: '' };
  });
  return stringify(entries, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true });
}
