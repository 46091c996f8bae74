import type { VisibleLineage } from '@/lib/access/gate';
import { asking, stampOf, type Asking } from '@/lib/answers/asking';
import { ownersOf } from '@/lib/answers/owners';
import type { Unused, UnusedInput } from '@/lib/answers/shapes/unused';
import { Problem } from '@/lib/model/errors';
import { groupBy } from '@/lib/model/multimap';
import { foldCase, isCatalogName, placeOf } from '@/lib/model/names';
import { counted, formatCount } from '@/lib/model/wording';
import { Activity } from './activity';
import { columnGaps, coverageGaps, coveredPart, type Days, youngGap } from './caveats';
import { dateOf, dayOf } from './days';
import { type Finding, Listing } from './listing';
import { unusedColumns } from './unused-columns';

/** The visible, live tables and views of Unity Catalog. Of other systems, lineage sees too few readers. */
function tablesByCatalog({ lineage: { nodes }, moment }: Asking): Map<string, number[]> {
  const tables = nodes
    .visible()
    .filter((id) => nodes.role(id) === 'dataset' && !moment.gone[id] && isCatalogName(nodes.key(id)));
  return groupBy(tables, (table) => placeOf(nodes.key(table)).system);
}

function tablesIn(catalogs: Map<string, number[]>, catalog: string | undefined): number[] {
  const tables = catalog === undefined ? [...catalogs.values()].flat() : catalogs.get(foldCase(catalog));
  if (!tables) throw new Problem('unknown_name', `No table is known in a catalog "${catalog}".`);
  return tables;
}

function summaryOf({ level, days }: UnusedInput, total: Unused['total'], covered: Days | undefined): string {
  const noun = level === 'tables' ? 'table' : 'column';
  if (!covered) return `No ${noun} can be judged, since no lineage covers these ${counted(days, 'day')}.`;
  const seen = covered.to - covered.from + 1;
  const period = seen < days ? `the ${counted(seen, 'day')} that lineage covers` : counted(days, 'day');
  if (total.judged === 0) return `No ${noun} can be judged for these ${counted(days, 'day')}.`;
  const judged = `${counted(total.judged, noun)}${level === 'columns' ? ' in tables that are in use' : ''}`;
  if (total.unused === 0) return `Use was seen in ${period} for each of ${judged}.`;
  const [unused, written] = [total.unused, total.still_written].map(formatCount);
  const costly = total.still_written > 0 ? ` Still written: ${written}.` : '';
  return `No use was seen in ${period} for ${unused} of ${judged}.${costly}`;
}

/** The tables, or the columns of tables in use, that nothing has read or derived from in a period. */
export async function unused(lineage: VisibleLineage, input: UnusedInput): Promise<Unused> {
  const question = await asking(lineage, input.at);
  const { nodes } = question.lineage;
  const catalogs = tablesByCatalog(question);
  const tables = tablesIn(catalogs, input.catalog);
  const [activity, ownerOf] = await Promise.all([Activity.of(question), ownersOf(question)]);
  const period = { from: dayOf(question.at) - input.days, to: dayOf(question.at) };
  const covered = coveredPart(period, activity);

  const isOld = (table: number): boolean => activity.born[table] < period.from;
  const isUsed = (table: number): boolean => activity.used.of(table) >= period.from;
  const old = covered ? tables.filter(isOld) : [];
  const columns =
    covered && input.level === 'columns'
      ? await unusedColumns(question, activity, old.filter(isUsed), period.from)
      : undefined;
  const verdicts = [...(columns?.verdicts ?? [])];
  const findings: Finding[] = columns
    ? verdicts.map(([table, verdict]) => ({ table, columns: verdict.unused }))
    : old.filter((table) => !isUsed(table)).map((table) => ({ table, columns: [null] }));

  const listing = new Listing(question, {
    activity,
    ownerOf,
    firstDay: period.from,
    ofColumn: columns?.lastUse,
  });
  const total = {
    judged: columns ? verdicts.reduce((sum, [, { judged }]) => sum + judged, 0) : old.length,
    ...listing.totals(findings),
  };
  const young = covered ? tables.filter((table) => !isOld(table)) : [];
  return {
    ...stampOf(question, [
      ...coverageGaps(period, covered, activity),
      ...(columns ? columnGaps(nodes, columns) : []),
      ...youngGap(nodes, young),
    ]),
    level: input.level,
    since: dateOf(period.from),
    covered: covered ? { from: dateOf(covered.from), to: dateOf(covered.to) } : null,
    summary: summaryOf(input, total, covered),
    total,
    catalogs: [...catalogs.keys()],
    ...(await listing.page(findings, input)),
  };
}
