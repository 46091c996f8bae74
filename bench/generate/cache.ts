import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { packageRoot } from '@/lib/store/package-root';
import { progress } from '../report';
import { generate, readLakehouse, type Lakehouse, type Recipe } from './lakehouse';

export const CACHE = path.join(packageRoot, '.cache', 'bench');

/** Part of the folder's name, so that a changed generator never meets its older output. */
function generatorDigest(): string {
  const hash = createHash('sha256');
  const files = [
    'lakehouse.ts',
    ...readdirSync(path.join(import.meta.dirname, 'sql')).map((name) => `sql/${name}`),
  ];
  for (const file of files) hash.update(readFileSync(path.join(import.meta.dirname, file)));
  return hash.digest('hex').slice(0, 8);
}

export async function cachedLakehouse(recipe: Recipe): Promise<Lakehouse> {
  const folder = path.join(CACHE, `seed-${recipe.seed}-scale-${recipe.scale}-${generatorDigest()}`);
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
