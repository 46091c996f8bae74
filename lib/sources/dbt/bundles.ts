/** Reads the artifacts of one import or check, and gives each catalog and run results to their manifest. */
import path from 'node:path';
import { importAllowance } from '@/lib/sources/files/allowance';
import { inFile, type InputFile } from '@/lib/sources/files/walk';
import type { SourceFile } from '@/lib/sources/source';
import { artifactIn } from './artifacts';
import { readCatalog, readRunResults, type Catalog, type RunResults } from './companions';
import { readManifest, type Manifest } from './manifest';

type From<Content> = Content & { input: InputFile };

export interface Bundle {
  manifest: From<Manifest>;
  /** Each oldest first. */
  catalogs: From<Catalog>[];
  runs: From<RunResults>[];
}

/** By its invocation, then by its folder, then by the nodes that they share, and then the nearest in time. */
function bundleFor(
  { invocation, input, entries, generatedAt }: From<Catalog | RunResults>,
  bundles: Bundle[],
): Bundle | undefined {
  const ranked = bundles.flatMap((bundle) => {
    const { manifest } = bundle;
    const shared = [...entries.keys()].filter(
      (id) => manifest.descriptions.has(id) || manifest.tests.has(id),
    );
    const isSameRun = invocation !== undefined && invocation === manifest.invocation;
    const isBeside = path.dirname(input.identity) === path.dirname(manifest.input.identity);
    const rank = [+isSameRun, +isBeside, shared.length, -Math.abs(generatedAt - manifest.generatedAt)];
    return shared.length > 0 || isSameRun || isBeside ? { bundle, rank } : [];
  });
  ranked.sort((a, b) => b.rank.map((each, place) => each - a.rank[place]).find(Boolean) ?? 0);
  return ranked.at(0)?.bundle;
}

/** Oldest first. `strays` have no manifest. */
export async function readBundles(files: SourceFile[]): Promise<{ bundles: Bundle[]; strays: InputFile[] }> {
  const hold = importAllowance("dbt's SQL, columns and tests", 'Take one project at a time.');
  async function readAll<Content extends { generatedAt: number }>(
    artifact: ReturnType<typeof artifactIn>,
    read: (file: SourceFile, held: typeof hold) => Promise<Content>,
  ): Promise<From<Content>[]> {
    const all: From<Content>[] = [];
    for (const file of files.filter((each) => artifactIn(each) === artifact))
      all.push({ ...(await inFile(file.input.path, () => read(file, hold))), input: file.input });
    return all.sort((a, b) => a.generatedAt - b.generatedAt);
  }
  const manifests = await readAll('manifest', readManifest);
  const bundles = manifests.map((manifest): Bundle => ({ manifest, catalogs: [], runs: [] }));
  const strays: InputFile[] = [];
  for (const catalog of await readAll('catalog', readCatalog))
    if (!bundleFor(catalog, bundles)?.catalogs.push(catalog)) strays.push(catalog.input);
  for (const run of await readAll('run-results', readRunResults))
    if (!bundleFor(run, bundles)?.runs.push(run)) strays.push(run.input);

  for (const { manifest, runs } of bundles) {
    for (const node of manifest.nodes.filter(({ type }) => type === 'sql'))
      node.sql ??= runs.map(({ entries }) => entries.get(node.id)?.sql).findLast(Boolean);
  }
  return { bundles, strays };
}
