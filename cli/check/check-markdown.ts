/** A comment for a pull request. All outside text is in code spans, and only `showsPersonal` tells what a column holds. */
import { asCode } from '@/lib/answers/describe';
import type { Check, CheckedPolicies, Finding, Reach } from '@/lib/answers/shapes/check';
import type { Gap } from '@/lib/answers/shapes/common';
import type { Standing } from '@/lib/answers/shapes/policies';
import { impactHref, withQuery } from '@/lib/model/addresses';
import { nounOf } from '@/lib/model/kinds';
import { groupBy } from '@/lib/model/multimap';
import { formatName } from '@/lib/model/names';
import { counted } from '@/lib/model/wording';
import { cellOf, lineOf } from '@/lib/server/exports/markdown';
import {
  changeText,
  dependantText,
  entriesText,
  exposureText,
  harmlessText,
  othersText,
  unlistedText,
  useText,
  whereText,
  type Show,
} from './check-wording';

/** GitHub takes 65,536 characters. The sections' shares leave room for the headings, whatever a character is. */
const BYTES = { findings: 24_000, policies: 8000, unchecked: 6000, other: 4000 };
const LONGEST_TEXT = 200;
const LONGEST_LINK = 2000;
const DEPENDANTS_SHOWN = 10;
const EXAMPLES_SHOWN = 5;

const TITLES: Record<Check['verdict'], string> = {
  fail: 'this change breaks dependants',
  incomplete: 'this change was not checked in full',
  pass: 'passed',
};

const VERBS: Record<Standing, string> = {
  violation: 'violates',
  possible: 'may violate',
  excepted: 'has an exception to',
};

const clipped = (text: string, most = LONGEST_TEXT): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;
const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]/gu, ' ');
const code: Show = (text) => asCode(oneLine(clipped(text)));
const inCell: Show = (text) => cellOf(oneLine(clipped(text)));

/** As many of the pieces as fit, and how many did not. */
function section(heading: string, pieces: string[], bytes = BYTES.other): string {
  if (pieces.length === 0) return '';
  let room = bytes;
  const kept = pieces.filter((piece) => (room -= Buffer.byteLength(piece)) >= 0);
  const left = pieces.length - kept.length;
  return `\n### ${heading}\n\n${kept.join('')}${left > 0 ? `\n${left} more did not fit. \`--format json\` has all.\n` : ''}`;
}

function linkTo({ dataset, column, change }: Finding, appUrl: string | undefined): string {
  if (appUrl === undefined) return '';
  const href = appUrl + impactHref(formatName(dataset, column), change);
  return href.length > LONGEST_LINK ? '' : ` [See the impact](<${href}>)`;
}

function findingText(finding: Finding, appUrl: string | undefined): string {
  const listed = finding.dependants.slice(0, DEPENDANTS_SHOWN);
  const rows = listed.map((each) =>
    lineOf([
      inCell(dependantText(each)),
      nounOf(each.kind),
      useText({ ...each, columns: each.columns.slice(0, 3) }, inCell),
      inCell(each.owner ?? ''),
    ]),
  );
  const titles = lineOf(['Dependant', 'Kind', 'Use', 'Owner']) + lineOf(Array(4).fill('---'));
  const others = othersText(finding, listed.length);
  return [
    `**${changeText(finding, code)}** at ${code(whereText(finding))}, and has ${counted(finding.total, 'dependant')}.${linkTo(finding, appUrl)}\n\n`,
    rows.length > 0 ? `${titles}${rows.join('')}\n` : '',
    others ? `… ${others}.\n\n` : '',
  ].join('');
}

function reachText({ summary, consumers, owners }: Reach): string {
  const some = (title: string, names: string[]): string =>
    names.length === 0
      ? ''
      : `  - ${title}: ${names.slice(0, EXAMPLES_SHOWN).map(code).join(', ')}${names.length > EXAMPLES_SHOWN ? ' and more' : ''}\n`;
  return `- ${oneLine(summary)}\n${some(
    'Seen in',
    consumers.map(({ label }) => label),
  )}${some('Whom to tell', owners)}`;
}

function gapText({ kind, message, examples = [] }: Gap): string {
  const pairs = examples
    .slice(0, EXAMPLES_SHOWN)
    .map(({ source, target }) => [source ?? [], target ?? []].flat().map(code).join(' → '));
  // A source's error is free text that may name anything, and a comment has more readers than an admin's terminal.
  const text =
    kind === 'source_failing' || kind === 'source_missing'
      ? 'A source of lineage cannot be read, so this may be out of date.'
      : message;
  return `- ${text}${pairs.length > 0 ? ` ${pairs.join(', ')}` : ''}\n`;
}

/** An item for each statement, policy and standing. */
function policyTexts(
  policies: CheckedPolicies,
  appUrl: string | undefined,
  showsPersonal: boolean,
): string[] {
  const groups = groupBy(policies.added, (each) =>
    JSON.stringify([whereText(each), each.policy, each.standing]),
  );
  const items = Array.from(groups.values(), (alike) => {
    const [first] = alike;
    const href = appUrl + withQuery('/personal', { tab: 'policies', policy: first.policy });
    const link = appUrl === undefined ? '' : ` [See the policy](<${href}>)`;
    const shown = showsPersonal ? alike.slice(0, EXAMPLES_SHOWN) : [];
    return [
      `- ${code(whereText(first))} ${VERBS[first.standing]} ${code(first.policy)}${alike.every(({ downstream }) => downstream) ? ', further downstream' : ''}.${link}\n`,
      ...shown.map((each) => `  - ${exposureText(each, code)}\n`),
      showsPersonal && alike.length > shown.length ? `  - and ${alike.length - shown.length} more\n` : '',
    ].join('');
  });
  const advice =
    showsPersonal || items.length === 0 ? [] : ['Run `headwater check` yourself to see which columns.'];
  return [...items, ...[...unlistedText(policies), ...advice].map((text) => `\n${text}\n`)];
}

function titleOf({ verdict, findings, policies }: Check): string {
  if (!policies?.total.violation) return TITLES[verdict];
  const breaks = findings.some(({ acknowledged }) => acknowledged === null);
  return `${breaks ? `${TITLES.fail} and` : 'this change'} violates a policy`;
}

export function asComment(
  answer: Check,
  acknowledgedFile: string,
  appUrl?: string,
  showsPersonal = false,
): string {
  const { findings, policies, unchecked, data } = answer;
  const personalGaps = (policies?.gaps ?? []).map((gap) => (showsPersonal ? gap : { ...gap, examples: [] }));
  const gaps = [...answer.gaps, ...personalGaps];
  const open = findings.filter(({ acknowledged }) => acknowledged === null);
  const accepted = findings.filter(({ acknowledged }) => acknowledged !== null);
  // Indented, since nothing in a name can end such a block.
  const entries = open.map((finding) => entriesText([finding]).replace(/^(?=.)/gm, '    '));
  return [
    `## Headwater: ${titleOf(answer)}\n\n${answer.summary}`,
    data.newest_event === null ? '\n' : ` The newest lineage is of ${data.newest_event}.\n`,
    section(
      'Breaking changes',
      open.map((finding) => findingText(finding, appUrl)),
      BYTES.findings,
    ),
    section('Policies', policies ? policyTexts(policies, appUrl, showsPersonal) : [], BYTES.policies),
    section(
      'Not checked',
      unchecked.map((each) => `- ${code(whereText(each))}: ${asCode(oneLine(clipped(each.message, 500)))}\n`),
      BYTES.unchecked,
    ),
    section('Further downstream, as lineage stands', answer.impact.map(reachText)),
    section(`To go ahead anyway, add to ${code(acknowledgedFile)}, with a reason`, entries),
    section(
      'Acknowledged',
      accepted.map(
        (each) => `- ${changeText(each, code)}: ${code(each.acknowledged ?? '')}${linkTo(each, appUrl)}\n`,
      ),
    ),
    section(
      'Stale acknowledgements',
      answer.stale_acknowledgements.map(
        ({ name, change, message }) => `- ${code(name)} (${change}): ${message}\n`,
      ),
      BYTES.other / 2,
    ),
    section(
      'Changes without known dependants',
      answer.without_dependants.map((each) => `- ${harmlessText(each, code)}\n`),
    ),
    section('Gaps', [...new Set(gaps.map(gapText))]),
  ].join('');
}
