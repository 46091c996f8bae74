import { isRetyped } from '@/lib/answers/changes/column-types';
import type { Acknowledgement, Check, Finding } from '@/lib/answers/shapes/check';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, splitParts } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';

const keyOf = (name: string): string => foldCase((splitParts(name) ?? [name]).join('\0')).normalize();

/** Why an entry does not cover the finding of its name, if it does not. */
function misfit(
  { change, to = '', dependants }: Acknowledgement,
  finding: Finding | undefined,
): string | undefined {
  if (!finding) return 'No finding has this name.';
  const isOther =
    change === 'retype' ? isRetyped(to, finding.to ?? '') : keyOf(to) !== keyOf(finding.to ?? '');
  if (change !== finding.change || isOther) return 'The finding of this name is another change.';
  if (finding.total <= dependants) return undefined;
  return `It accepts ${counted(dependants, 'dependant')}, and there are now ${finding.total}.`;
}

export function acknowledge(
  findings: Finding[],
  entries: Acknowledgement[],
): Pick<Check, 'findings' | 'stale_acknowledgements'> {
  const byName = groupBy(findings, ({ name }) => keyOf(name));
  const reasons = new Map<Finding | undefined, string>();
  const stale: Check['stale_acknowledgements'] = [];
  for (const entry of entries) {
    const finding = byName.get(keyOf(entry.name))?.[0];
    const message = misfit(entry, finding);
    if (message === undefined) reasons.set(finding, entry.reason);
    else stale.push({ name: entry.name, change: entry.change, message });
  }
  return {
    findings: findings.map((finding) => ({ ...finding, acknowledged: reasons.get(finding) ?? null })),
    stale_acknowledgements: stale,
  };
}
