import { cp, rm, stat } from 'node:fs/promises';
import { z } from 'zod';
import { OPERATIONS } from '@/lib/answers/shapes/operations';
import { storeFile } from '@/lib/server/setup/data-folder';
import { age } from '../ageing';
import type { Part } from '../bench';
import { headwater } from '../command';
import { timedPruning } from '../pruning';
import { duration, gigabytes, progress, whole } from '../report';
import { withServer } from '../server';
import { timed, type Timed } from '../timing';
import { checkAgreement, traceAll } from '../walks';

/** Shorter than the 400 days of the aged store, so that most of it is due. */
const WINDOW = 100;

/** On an aged copy of the store. Each time is that of the whole command. */
export const retention: Part = async ({ lakehouse, recipe, store }) => {
  const { value: imported } = await store();
  const [data, restored, backup] = ['aged', 'restored', 'backup'].map((name) => `${imported}-${name}`);
  await cp(imported, data, { recursive: true });
  const aged = await age(data, recipe.scale);
  // The window ends at the newest event that a batch brought.
  await headwater(['import', lakehouse.catchUp, '--data', data]);
  progress('Aged the store');

  function command<Shape extends z.ZodType>(args: string[], shape: Shape): Promise<Timed<z.infer<Shape>>> {
    return timed(async () => shape.parse(JSON.parse(await headwater([...args, '--format', 'json']))));
  }

  const saved = await command(['backup', backup, '--data', data], OPERATIONS.backup.output);
  const loaded = await command(['restore', backup, '--data', restored], z.unknown());
  const [first, daily] = [await timedPruning(data, WINDOW + 1), await timedPruning(data, WINDOW)];
  const compacted = await command(['compact', '--data', data], OPERATIONS.compact.output);
  const { size } = await stat(storeFile(data));

  const roots = lakehouse.roots.slice(0, 200);
  const traces = (folder: string): ReturnType<typeof traceAll> =>
    withServer(folder, 'ready', (server) => traceAll(server, roots), { HEADWATER_RETENTION_DAYS: '36500' });
  checkAgreement(await traces(restored), await traces(data), 'The restored and the pruned store');
  for (const made of [data, restored, backup]) await rm(made, { recursive: true });
  return [
    {
      measure: `\`backup\` and \`restore\` of a store with ${whole(aged.writes)} writes over 400 days (${gigabytes(aged.bytes)})`,
      result: `${duration(saved.ms)} and ${duration(loaded.ms)}; ${gigabytes(saved.value.bytes)}`,
    },
    { measure: `\`prune\` of that store to ${WINDOW + 1} days`, result: first },
    { measure: '`prune` of one more day', result: daily },
    {
      measure: '`compact` after that',
      result: `${duration(compacted.ms)}; ${gigabytes(compacted.value.bytes)} in use, in a file of ${gigabytes(size)}`,
    },
  ];
};
