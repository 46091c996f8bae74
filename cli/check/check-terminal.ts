import { printable } from '@/cli/common/output';
import type { Check, Finding } from '@/lib/answers/shapes/check';
import type { Standing } from '@/lib/answers/shapes/policies';
import { nounOf } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import type { Cells, Table } from '@/lib/server/exports/tabular';
import {
  changeText,
  dependantText,
  exposureText,
  harmlessText,
  othersText,
  unlistedText,
  useText,
  whereText,
} from './check-wording';

const DEPENDANTS_SHOWN = 10;

const VERBS: Record<Standing, string> = {
  violation: 'VIOLATES',
  possible: 'MAY VIOLATE',
  excepted: 'EXCEPTED',
};

function findingLines(finding: Finding): string[] {
  const { acknowledged, total } = finding;
  const title = `${whereText(finding)}: ${changeText(finding, String)}, and has ${counted(total, 'dependant')}`;
  if (acknowledged !== null) return [`ACKNOWLEDGED ${title}: ${acknowledged}`];
  const listed = finding.dependants.slice(0, DEPENDANTS_SHOWN);
  const others = othersText(finding, listed.length);
  return [
    `BREAKS ${title}`,
    ...listed.map((each) => `  ${nounOf(each.kind)} ${dependantText(each)} ${useText(each, String)}`),
    ...(others ? [`  ${others}`] : []),
  ];
}

export function asTerminalText({ findings, policies, unchecked, without_dependants }: Check): string[] {
  return [
    ...findings.flatMap(findingLines),
    ...(policies?.added ?? []).map(
      (each) => `${VERBS[each.standing]} ${whereText(each)}: ${each.policy}: ${exposureText(each, String)}`,
    ),
    ...(policies ? unlistedText(policies) : []),
    ...unchecked.map((each) => `NOT CHECKED ${whereText(each)}: ${each.message}`),
    ...without_dependants.map((each) => `NO DEPENDANTS ${whereText(each)}: ${harmlessText(each, String)}`),
  ].map((line) => `${printable(line)}\n`);
}

const CHANGE_COLUMNS = ['status', 'file', 'line', 'dataset', 'column', 'field', 'change', 'from', 'to'];

/** A row for each listed dependant, and one for whatever has none. */
export function checkTable({ findings, policies, unchecked, without_dependants }: Check): Table {
  const rows: Cells[] = [
    ...findings.flatMap(({ dependants, acknowledged, ...finding }) => {
      const cells = {
        ...finding,
        status: acknowledged === null ? 'breaks' : 'acknowledged',
        note: acknowledged,
      };
      if (dependants.length === 0) return cells;
      return dependants.map(({ name, via, possible, owner }) => ({
        ...cells,
        dependant: name,
        via,
        possible,
        owner,
      }));
    }),
    ...(policies?.added ?? []).map(({ standing, classes, ...cells }) => ({
      ...cells,
      status: standing,
      classes: classes.join(' '),
    })),
    ...unchecked.map(({ message, ...where }) => ({ ...where, status: 'unchecked', note: message })),
    ...without_dependants.map((change) => ({ ...change, status: 'no_dependants' })),
  ];
  return {
    columns: [
      ...CHANGE_COLUMNS,
      'total',
      'hidden',
      'dependant',
      'via',
      'possible',
      'owner',
      'note',
      ...(policies ? ['policy', 'classes'] : []),
    ],
    pages: [rows],
  };
}
