import { datasetOutput } from '@/lib/answers/shapes/details';
import { pictureOutput } from '@/lib/answers/shapes/picture';
import { searchOutput } from '@/lib/answers/shapes/search';
import { formatName, placeOf } from '@/lib/model/names';
import type { Part } from '../bench';
import { headwater } from '../command';
import type { Column, Root } from '../generate/lakehouse';
import { duration, type Measure } from '../report';
import { withServer } from '../server';
import { inTurn, medianMs, timed } from '../timing';
import { traceAll, warmUpRoots } from '../walks';

const ROOTS = 21;

const nameOf = ({ dataset, column }: Column): string => formatName(dataset, column);

/** What a person types who half remembers a name: a column's first letters, a table's, or both. */
function typedFor({ id, dataset, column }: Root): string {
  const table = placeOf(dataset).label;
  return [column.slice(0, 12), table.slice(0, 16), `${table} ${column}`][id % 3];
}

export const answers: Part = async ({ lakehouse, store }) => {
  const { value: data } = await store();
  const unasked = [...lakehouse.roots];
  const overRoots = async (what: string, ask: (root: Root) => Promise<{ ms: number }>): Promise<Measure> => {
    const runs = await inTurn(unasked.splice(0, ROOTS), ask);
    const slowest = Math.max(...runs.map(({ ms }) => ms));
    return {
      measure: `${what}: median of ${ROOTS}`,
      result: `${duration(medianMs(runs))}; slowest ${duration(slowest)}`,
    };
  };
  return withServer(data, 'ready', async (server) => {
    await traceAll(server, warmUpRoots(lakehouse));
    const picture = (column: Column): Promise<{ ms: number }> =>
      server.ask('picture', { node: nameOf(column) }, pictureOutput);
    return [
      await overRoots('Search', async (root) => {
        const found = await server.ask('search', { q: typedFor(root) }, searchOutput);
        if (found.value.results.length === 0)
          throw new Error(`A search for "${typedFor(root)}" found nothing.`);
        return found;
      }),
      await overRoots("A table's details", ({ dataset }) =>
        server.ask('dataset', { node: dataset }, datasetOutput),
      ),
      await overRoots("A column's picture, both ways", picture),
      { measure: "The hub's picture", result: duration((await picture(lakehouse.hub)).ms) },
      await overRoots('`headwater trace` beside the server, every node as JSON', (root) =>
        timed(() =>
          headwater([
            'trace',
            nameOf(root),
            '--direction',
            root.direction,
            '--format',
            'json',
            '--data',
            data,
          ]),
        ),
      ),
    ];
  });
};
