import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf } from '@/lib/answers/asking';
import { joinUseGap } from '@/lib/answers/impact/gaps';
import type { Check, CheckedPolicies, CheckInput } from '@/lib/answers/shapes/check';
import { Problem } from '@/lib/model/errors';
import { compareNames } from '@/lib/model/names';
import type { Policy } from '@/lib/model/policy';
import { counted } from '@/lib/model/wording';
import { acknowledge } from './acknowledge';
import { findingGaps, tableGaps, uncheckedTables } from './blind-spots';
import { draftsOf } from './drafts';
import { exposureOf } from './exposure/exposure';
import { judgeEdits } from './findings';
import { furtherDown } from './further-down';
import { readMakeups } from './makeup';
import { readChange } from './read-change';
import { withRenames } from './renames';
import { Rewrites } from './rewrites';

function summaryOf(open: number, acknowledged: number, unchecked: number, files: number): string {
  const breaking = counted(open, 'breaking change');
  const found = open > 0 ? breaking : `No ${acknowledged > 0 ? 'other ' : ''}breaking change was found`;
  return [
    unchecked > 0 ? `Not all could be checked: see ${counted(unchecked, 'place')}.` : [],
    acknowledged > 0 ? `${counted(acknowledged, 'breaking change')} acknowledged.` : [],
    `${found} in ${unchecked > 0 && open === 0 ? 'the rest of ' : ''}${counted(files, 'file')}.`,
  ]
    .flat()
    .join(' ');
}

function policySummary({ total }: CheckedPolicies): string {
  const { violation, possible } = total;
  const added = violation > 0 ? counted(violation, 'policy violation') : 'no known policy violation';
  const more = possible > 0 ? `, and may add ${possible}${violation > 0 ? ' more' : ''}` : '';
  return `It adds ${added}${more}.`;
}

async function policiesFor({ policies, viewer }: VisibleLineage, input: CheckInput): Promise<Policy[]> {
  if (input.policies === undefined) return policies;
  if (viewer.proof !== 'owner')
    throw new Problem('forbidden', "Policies other than the server's take the data folder's token.");
  return (await import('@/lib/model/policy-file')).parsePolicies(input.policies);
}

/** Compares changed SQL with the lineage of now. Nothing is stored. */
export async function check(viewed: VisibleLineage, input: CheckInput): Promise<Check> {
  const policies = await policiesFor(viewed, input);
  const question = await asking(viewed, undefined);
  const change = await readChange(question, input);
  const drafts = draftsOf(change, await readMakeups(question, change));
  const edited = drafts.flatMap((draft) => {
    const { live, edits } = draft;
    return live && edits.length > 0 ? { draft, live, edits } : [];
  });
  const tables = withRenames(question, change.tables, edited);
  const judgement = await judgeEdits(question, tables, new Rewrites(change, drafts));
  const { findings, stale_acknowledgements } = acknowledge(judgement.findings, input.acknowledged);
  const open = findings.filter(({ acknowledged }) => acknowledged === null);
  const exposure =
    policies.length > 0 ? await exposureOf(question, policies, change, drafts, tables) : undefined;
  const unchecked = [
    ...change.unread,
    ...(await uncheckedTables(question, drafts)),
    ...(exposure?.unchecked ?? []),
  ].sort((a, b) => compareNames(a.file, b.file) || a.line - b.line);
  // Whatever joins a table that goes depends on it, whichever columns it uses.
  const remaining = tables
    .filter(({ draft }) => !draft.endedBy)
    .map(({ live }) => ({ node: live.node, column: null }));
  const { impact, gaps } = await furtherDown(question, tables, open);
  const files = input.files.length + input.projects.length;
  const summary = summaryOf(open.length, findings.length - open.length, unchecked.length, files);
  const fails = open.length > 0 || (exposure?.policies.total.violation ?? 0) > 0;
  return {
    verdict: fails ? 'fail' : unchecked.length > 0 ? 'incomplete' : 'pass',
    summary: exposure ? `${summary} ${policySummary(exposure.policies)}` : summary,
    files,
    findings,
    without_dependants: judgement.harmless,
    policies: exposure?.policies ?? null,
    unchecked,
    impact,
    stale_acknowledgements,
    ...stampOf(question, [
      ...tableGaps(question, drafts, change.statements),
      ...findingGaps(findings, judgement.uncounted),
      ...joinUseGap(question, remaining),
      ...gaps,
    ]),
  };
}
