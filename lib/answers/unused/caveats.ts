import type { VisibleNodes } from '@/lib/access/visible-nodes';
import type { Gap } from '@/lib/answers/shapes/common';
import { counted } from '@/lib/model/wording';
import type { Activity } from './activity';
import { type Day, dateOf } from './days';
import type { UnusedColumns } from './unused-columns';

const EXAMPLES = 20;

export interface Days {
  from: Day;
  to: Day;
}

/** The part of a period that lies between the first and the last observed lineage. */
export function coveredPart(period: Days, { observed }: Activity): Days | undefined {
  const [from, to] = [Math.max(period.from, observed.from), Math.min(period.to, observed.to)];
  return from <= to ? { from, to } : undefined;
}

export function coverageGaps(period: Days, covered: Days | undefined, { observed }: Activity): Gap[] {
  if (!covered) return [{ kind: 'period_covered', message: 'No lineage was observed in this period.' }];
  const messages: string[] = [];
  // A day that has just begun has no lineage yet.
  if (covered.from > period.from || covered.to < period.to - 1)
    messages.push(
      `Lineage covers only ${counted(covered.to - covered.from + 1, 'day')} of this period, ` +
        `${dateOf(covered.from)} to ${dateOf(covered.to)}. Use on the other days is unknown.`,
    );
  if (observed.read < period.from)
    messages.push('No read was observed in this period, only writes, so what people query is listed too.');
  messages.push(
    'Lineage does not see all access: shares, outside engines and direct reads of storage may be missing, ' +
      'as may a yearly report. Ask the owner before you drop anything.',
  );
  return messages.map((message) => ({ kind: 'period_covered', message }));
}

function gapOn(
  nodes: VisibleNodes,
  kind: Gap['kind'],
  tables: number[],
  say: (tables: string) => string,
): Gap[] {
  if (tables.length === 0) return [];
  const examples = tables.slice(0, EXAMPLES).map((table) => ({ source: nodes.name(table), target: null }));
  return [{ kind, message: say(counted(tables.length, 'table')), count: tables.length, examples }];
}

export function youngGap(nodes: VisibleNodes, young: number[]): Gap[] {
  return gapOn(
    nodes,
    'period_covered',
    young,
    (tables) => `Not judged: ${tables} not known before the period.`,
  );
}

export function columnGaps(nodes: VisibleNodes, { blind, unlisted }: UnusedColumns): Gap[] {
  return [
    {
      kind: 'join_use_unknown',
      message:
        'Unity Catalog may not record a column that is only joined or filtered on, so it would be listed.',
    },
    ...gapOn(
      nodes,
      'table_only',
      blind,
      (tables) => `Not judged: the columns of ${tables} used without column lineage.`,
    ),
    ...gapOn(
      nodes,
      'no_schema',
      unlisted,
      (tables) => `No schema is listed for ${tables}, so only columns that lineage names are judged there.`,
    ),
  ];
}
