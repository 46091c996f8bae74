import { setImmediate } from 'node:timers/promises';
import type { VisibleLineage } from '@/lib/access/gate';
import { linksInto } from '@/lib/graph/spans-into';
import { asking } from './asking';
import { columnUsesOf } from './cause/column-uses';
import { changeLogOf } from './changes/change-log';
import { ownersOf } from './owners';
import { judging } from './quality/judging';
import { qualityFactsOf } from './quality/troubles';
import { recentReadsOf } from './recent-use';

/** Reads what most answers about the present share, of a version that does not show yet. */
export function readAhead(lineage: VisibleLineage, version: number): Promise<unknown> {
  const question = { lineage, moment: { version }, at: Date.now(), isNow: true };
  return Promise.allSettled([qualityFactsOf(question), ownersOf(question), recentReadsOf(question)]);
}

/** Works out what most answers about the present share, so that the first reader of a new version need not. */
export async function prepare(lineage: VisibleLineage): Promise<void> {
  const question = await asking(lineage, undefined);
  const { moment } = question;
  const steps = [
    () => moment.datasetGraph('down'),
    () => moment.datasetGraph('up'),
    () => changeLogOf(question),
    () => linksInto(moment),
    () => columnUsesOf(question),
  ];
  async function inTurn(): Promise<void> {
    for (const step of steps) await setImmediate().then(async () => step());
  }
  await Promise.all([judging(lineage, undefined), inTurn()]);
}
