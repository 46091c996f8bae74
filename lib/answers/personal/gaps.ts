import { sourceGaps, type Asking } from '@/lib/answers/asking';
import { PairGaps } from '@/lib/answers/pair-gaps';
import type { Gap } from '@/lib/answers/shapes/common';
import type { LinkKind } from '@/lib/graph/links';
import type { Audit } from '@/lib/graph/personal/audit';
import { counted } from '@/lib/model/wording';

const NO_SEEDS: Gap = {
  kind: 'no_tags',
  message:
    'No tag, classification result or decision marks personal data at this time, so nothing could be followed. ' +
    'That does not show that there is none.',
};

const RESTRICTED: Gap = {
  kind: 'hidden',
  message: 'Only what you may see is listed. Personal data that reaches it from elsewhere is included.',
};

/** For a list that the hidden has no part in. */
export function unlistedGaps({ lineage }: Asking): Gap[] {
  return lineage.viewer.sight.isWhole
    ? []
    : [{ kind: 'hidden', message: 'Only what you may see is listed.' }];
}

interface Audited {
  question: Asking;
  audit: Audit;
  /** How many findings a dataset has. */
  countIn(node: number): number;
}

/** What an audit could not see. A restricted viewer learns nothing of the hidden from it, not even a count. */
export function personalGaps(findings: Audited): Gap[] {
  const { lineage, moment } = findings.question;
  const { nodes, viewer } = lineage;
  const { links, withoutColumns } = moment;
  const leaving: Partial<Record<LinkKind, number[]>> & Record<'table' | 'unpaired', number[]> = {
    table: [],
    unpaired: [],
  };
  for (const link of withoutColumns.link) {
    const [list, source] = [leaving[links.kind(link)], moment.source(link)];
    if (list && findings.countIn(source) > 0 && nodes.isShown(source)) list.push(link);
  }
  const gaps = new PairGaps(nodes, moment, 'down');
  const unseeded = findings.audit.seeds.length === 0 ? [NO_SEEDS] : [];
  return [
    ...(viewer.sight.isWhole ? unseeded : [RESTRICTED]),
    ...gaps.ofLinks(
      'table_only',
      leaving.table,
      (count) =>
        `Personal data may cross ${counted(count, 'hop')} whose columns are unknown, so what lies beyond is only possible.`,
    ),
    ...gaps.unpaired(leaving.unpaired.map((link) => links.target[link])),
    ...sourceGaps(lineage, 'personal'),
  ];
}
