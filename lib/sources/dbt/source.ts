/** dbt's manifest, catalog and run results. docs/dbt.md says how they are used. */
import { addTo, groupBy } from '@/lib/model/multimap';
import { nodeKey } from '@/lib/model/names';
import type { Context, Reading, Source, SourceFile } from '@/lib/sources/source';
import { inDependencyOrder } from '@/lib/sources/sql/dependency-order';
import { artifactIn } from './artifacts';
import { readBundles } from './bundles';
import { definitionsIn } from './definitions';
import { ProjectGraph } from './graph';
import { isBuilt, type Node } from './project';
import { resultsIn } from './results';
import type { Dated } from './versions';

const NEEDS_MANIFEST =
  'It names models only by their ids. Import it together with the manifest.json of its project.';

const NOTHING_RAN =
  'Its command only compiled, so it gives SQL but no runs or test results. Keep those of `dbt build`.';

/** A project comes after those whose models are its sources, so that `*` expands through them. */
function inProjectOrder<Item extends { graph: ProjectGraph }>(items: Item[]): Item[][] {
  const projects = [...groupBy(items, ({ graph }) => nodeKey(graph.names.container)).values()];
  const keysIn = (place: number, test: (node: Node) => boolean): string[] =>
    projects[place].flatMap(({ graph }) =>
      graph.nodes.filter(test).map((node) => nodeKey(graph.datasetOf(node))),
    );
  const builders = new Map<string, number[]>();
  for (const place of projects.keys()) for (const key of keysIn(place, isBuilt)) addTo(builders, key, place);
  const needs = (place: number): number[] =>
    keysIn(place, ({ type }) => type === 'source').flatMap((key) => builders.get(key) ?? []);
  return inDependencyOrder(projects.length, needs).map((place) => projects[place]);
}

async function* read(files: SourceFile[], context: Context): AsyncGenerator<Reading> {
  const { bundles, strays } = await readBundles(files);
  for (const input of strays) yield { input, records: 0, facts: {}, unread: [NEEDS_MANIFEST] };
  const graphed = bundles.map((bundle) => {
    const { manifest } = bundle;
    return { ...bundle, graph: new ProjectGraph(manifest, context.defaults, manifest.measures) };
  });
  for (const project of inProjectOrder(graphed)) {
    const versions: Dated[] = [];
    for (const { manifest, graph, catalogs, runs } of project) {
      const catalog = new Map(catalogs.flatMap(({ entries }) => [...entries]));
      for await (const part of definitionsIn(manifest, graph, catalog, context, versions))
        yield { input: manifest.input, ...part };
      for (const { input, entries } of catalogs)
        yield { input, records: entries.size, facts: {}, unread: [] };
      const skipped = runs.some(({ hasRun }) => hasRun) ? undefined : NOTHING_RAN;
      for (const run of runs) {
        const part = run.hasRun
          ? resultsIn(run, manifest, graph)
          : { records: run.entries.size, facts: {}, unread: [], skipped };
        yield { input: run.input, ...part };
      }
    }
  }
}

export const dbt: Source = { format: 'dbt', recognises: (file) => artifactIn(file) !== undefined, read };
