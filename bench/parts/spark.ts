import { formatName } from '@/lib/model/names';
import { Headwater } from '@/test/support/open-store';
import { openDatabricks } from '@/lib/store/databricks/engine';
import { warehouseSettings } from '@/lib/store/databricks/settings';
import type { Engine } from '@/lib/store/engine';
import { startSpark } from '@/test/warehouse/spark';
import type { Part } from '../bench';
import { headwater, type Settings } from '../command';
import { cachedLakehouse } from '../generate/cache';
import { SMALLEST_SCALE, type Root } from '../generate/lakehouse';
import { duration, progress, whole, type Measure } from '../report';
import { inTurn, timed, totalMs } from '../timing';
import { checkAgreement, type Walk } from '../walks';

const TRACES = 3;
const LEAST_COLUMNS = 100;

interface CountedWalk extends Walk {
  hops: number;
  statements: number;
}

/** Opens the store on Spark, and gives `work` a way to trace that counts the statements sent. */
async function withTraces<Result>(
  env: Settings,
  options: { index: boolean; levels?: number },
  work: (trace: (root: Root) => Promise<CountedWalk>) => Promise<Result>,
): Promise<Result> {
  const settings = warehouseSettings(env);
  if (!settings) throw new Error('Spark gave no settings.');
  const spark = await openDatabricks(settings);
  let statements = 0;
  const engine: Engine = {
    name: spark.name,
    transactional: spark.transactional,
    run: (...call) => (statements++, spark.run(...call)),
    rows: (...call) => (statements++, spark.rows(...call)),
    integers: (...call) => (statements++, spark.integers(...call)),
    append: (...call) => spark.append(...call),
    write: (session) => spark.write(session),
    close: () => spark.close(),
  };
  const opened = await Headwater.open({ engine, ...options });
  try {
    if (options.index) await opened.indexReady();
    return await work(async (root) => {
      statements = 0;
      const node = formatName(root.dataset, root.column);
      const { value, ms } = await timed(() => opened.ask('trace', { node, direction: root.direction }));
      return { root, columns: value.total.columns, hops: value.nodes.at(-1)?.depth ?? 0, ms, statements };
    });
  } finally {
    await opened.close();
  }
}

export const onSpark: Part = async ({ recipe }) => {
  const lakehouse = await cachedLakehouse({ ...recipe, scale: SMALLEST_SCALE });
  const { env, stop } = await startSpark();
  try {
    progress('Importing into Spark');
    await headwater(['import', lakehouse.export], env);
    const drawn = await withTraces(env, { index: true }, (trace) =>
      inTurn(lakehouse.roots.slice(0, 50), trace),
    );
    const [warmUp, ...expected] = drawn
      .filter(({ columns }) => columns >= LEAST_COLUMNS)
      .slice(0, TRACES + 1);

    const measure = async (way: string, levels?: number): Promise<Measure> => {
      progress(`Tracing on Spark: ${way}`);
      const walks = await withTraces(env, { index: false, levels }, async (trace) => {
        await trace(warmUp.root);
        return inTurn(expected, ({ root }) => trace(root));
      });
      checkAgreement(walks, expected, `On Spark, ${way} and the index`);
      const each = (figure: 'hops' | 'statements'): string => walks.map((walk) => walk[figure]).join(', ');
      return {
        measure: `Spark, ${whole(lakehouse.counts.edges)} edges, traces of ${each('hops')} hops: ${way}`,
        result: `${duration(totalMs(walks) / walks.length)} a trace; ${each('statements')} statements`,
      };
    };
    // The CTE goes first, so that any further warming of the JVM counts against it.
    return [await measure('the recursive CTE'), await measure('one query a hop', 1)];
  } finally {
    await stop();
  }
};
