import { asCode } from '@/lib/answers/describe';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Pii } from '@/lib/answers/shapes/personal';
import { compareNames } from '@/lib/model/names';
import { inWords } from '@/lib/model/wording';
import { findingsOf, type Findings } from './findings';

export function classesSeen(findings: Findings): Pii['classes'] {
  const lists = new Map<string[], number>();
  for (const node of findings.nodes('dataset')) {
    const names = findings.classesIn(node);
    lists.set(names, 1 + (lists.get(names) ?? 0));
  }
  const counts = new Map<string, number>();
  for (const [names, count] of lists)
    for (const name of names) counts.set(name, count + (counts.get(name) ?? 0));
  return [...counts].sort(([a], [b]) => compareNames(a, b)).map(([name, datasets]) => ({ name, datasets }));
}

/** So that a misspelt class is not taken for a clean result. */
export async function unknownClassGaps(findings: Findings): Promise<Gap[]> {
  const { className, question } = findings;
  if (className === undefined || findings.nodes('dataset').length > 0) return [];
  const others = classesSeen(await findingsOf(question)).map(({ name }) => asCode(name));
  const known = others.length === 0 ? '' : ` The classes are ${inWords.format(others)}.`;
  const message = `Nothing that you can see has the class ${asCode(className)}.${known}`;
  return [{ kind: 'unknown_class', message }];
}
