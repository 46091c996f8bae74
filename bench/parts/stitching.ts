import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { STITCHING_QUESTIONS } from '@/lib/answers/shapes/stitching';
import type { Part } from '../bench';
import { outsideReads } from '../outside-reads';
import { duration, whole } from '../report';
import { withServer } from '../server';
import { inTurn, medianMs } from '../timing';

const SMALL_BATCHES = 5;

export const stitching: Part = async ({ lakehouse, store }) => {
  const { value: imported } = await store();
  const scratch = mkdtempSync(`${imported}-stitching-`);
  const data = path.join(scratch, 'store');
  cpSync(imported, data, { recursive: true });
  const read = await outsideReads(lakehouse);
  const names = new Set(read.map(({ source_dataset }) => source_dataset)).size;
  const catalogs = new Set(read.map(({ source_dataset }) => /DWH\/([^.]+)/.exec(source_dataset)?.[1]));

  return withServer(data, 'ready', async (server) => {
    function importing(name: string, rows: object[]): Promise<{ ms: number }> {
      writeFileSync(path.join(scratch, name), stringify(rows, { header: true }));
      return server.import(path.join(scratch, name));
    }
    const smallBatches = async (round: string): Promise<number> =>
      medianMs(
        await inTurn([...Array(SMALL_BATCHES).keys()], (turn) =>
          importing('new.csv', [
            { source_dataset: `new.${round}.a${turn}`, target_dataset: `new.${round}.b${turn}` },
          ]),
        ),
      );
    const { matches, stitches, 'loose-ends': looseEnds } = STITCHING_QUESTIONS;
    await importing('reports.csv', read);
    const withoutRules = await smallBatches('before');
    const suggested = await server.ask('matches', { limit: '25' }, matches.output);
    const ends = await server.ask('loose-ends', { limit: '25' }, looseEnds.output);
    const again = await server.ask('loose-ends', { limit: '25', offset: '25' }, looseEnds.output);
    const rules = [...catalogs].map((catalog) => ({ alias: `DWH.${catalog}.*`, dataset: `${catalog}.*` }));
    const ruled = await importing('rules.csv', rules);
    const { entries } = (await server.ask('stitches', {}, stitches.output)).value;
    const joined = entries.reduce((sum, { joins }) => sum + (joins ?? 0), 0);
    if (joined !== names) throw new Error(`The rules joined ${joined} of ${names} names.`);
    return [
      {
        measure: `Suggesting matches for ${whole(names)} outside names, the first time after a batch`,
        result: `${duration(suggested.ms)}, for ${whole(suggested.value.matched)} suggestions`,
      },
      {
        measure: `Their ${whole(ends.value.matched)} loose ends after that, and the next page`,
        result: `${duration(ends.ms)}; ${duration(again.ms)}`,
      },
      { measure: `Importing ${rules.length} alias rules that join them all`, result: duration(ruled.ms) },
      {
        measure: `A batch of two new tables with those rules, and without: median of ${SMALL_BATCHES}`,
        result: `${duration(await smallBatches('after'))}; ${duration(withoutRules)}`,
      },
    ];
  });
};
