import type { Part } from '../bench';
import { duration, times, whole } from '../report';
import { withServer } from '../server';
import { medianMs, percentile } from '../timing';
import { checkAgreement, traceAll, warmUpRoots } from '../walks';

const INDEX_ROOTS = 1000;
/** The first of the same roots; a large walk takes the CTE seconds. */
const CTE_ROOTS = 41;

export const againstCte: Part = async ({ lakehouse, store }) => {
  const { value: data } = await store();
  const indexed = await withServer(data, 'ready', async (server) => {
    await traceAll(server, warmUpRoots(lakehouse));
    return traceAll(server, lakehouse.roots.slice(0, INDEX_ROOTS));
  });
  const recursive = await withServer(data, 'off', async (server) => {
    await traceAll(server, warmUpRoots(lakehouse, 3));
    return traceAll(server, lakehouse.roots.slice(0, CTE_ROOTS));
  });
  checkAgreement(recursive, indexed, 'The recursive CTE and the index');

  const [index, cte] = [medianMs(indexed.slice(0, CTE_ROOTS)), medianMs(recursive)];
  const p95 = percentile(
    indexed.map(({ ms }) => ms),
    95,
  );
  const size = (percent: number): string =>
    whole(
      percentile(
        indexed.map(({ columns }) => columns),
        percent,
      ),
    );
  return [
    {
      measure: `${CTE_ROOTS} random columns over HTTP, median: index against our recursive CTE`,
      result: `${times(cte / index)}: ${duration(index)} against ${duration(cte)}`,
      target: { text: '10× faster', met: cte >= 10 * index },
    },
    {
      measure: `${whole(INDEX_ROOTS)} random columns over HTTP, p95 (they reach ${size(50)} columns at the median, ${size(95)} at p95)`,
      result: `${duration(p95)}; median ${duration(medianMs(indexed))}`,
      target: { text: '30 ms', met: p95 <= 30 },
    },
  ];
};
