/** Python tools that a test needs and Headwater does not. */
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'headwater');

/** The `bin` folder of a virtual environment with these packages from PyPI. They are installed once. */
export function pythonWith(name: string, packages: string[]): string {
  const home = path.join(CACHE, name);
  const bin = path.join(home, 'bin');
  const done = path.join(home, packages.join('+'));
  if (existsSync(done)) return bin;
  console.error(`Installing ${packages.join(', ')} in ${home}`);
  execFileSync('python3', ['-m', 'venv', home]);
  execFileSync(path.join(bin, 'python'), ['-m', 'pip', 'install', '--quiet', '--no-compile', ...packages]);
  writeFileSync(done, '');
  return bin;
}
