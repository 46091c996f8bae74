import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { packageRoot } from '@/lib/store/package-root';
import { progress } from '../report';
import { generate, readLakehouse, type Lakehouse, type Recipe } from './lakehouse';

export const CACHE = path.join(packageRoot, '.cache', 'bench');

/** Part of the folder's name, so that a changed generator never meets its older output. */
function generatorDigest({ shape }: Recipe): string {
  const hash = createHash('sha256');
  const sqlIn = (folder: string): string[] =>
    readdirSync(path.join(import.meta.dirname, folder))
      .filter((name) => name.endsWith('.sql'))
      .map((name) => `${folder}/${name}`);
  const files = ['lakehouse.ts', ...sqlIn('sql'), ...sqlIn(`sql/${shape}`)];
  for (const file of files) hash.update(readFileSync(path.join(import.meta.dirname, file)));
  return hash.digest('hex').slice(0, 8);
}

export async function cachedLakehouse(recipe: Recipe): Promise<Lakehouse> {
  const { shape, seed, scale } = recipe;
  const folder = path.join(CACHE, `${shape}-seed-${seed}-scale-${scale}-${generatorDigest(recipe)}`);
  if (!existsSync(folder)) {
    progress(`Generating ${folder}`);
    const unfinished = `${folder}.unfinished`;
    await rm(unfinished, { recursive: true, force: true });
    await mkdir(unfinished, { recursive: true });
    await generate(unfinished, recipe);
    await rename(unfinished, folder);
  }
  return readLakehouse(folder);
}
