import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '@/lib/store/package-root';

export type Settings = Record<string, string>;

export const HEADWATER = path.join(packageRoot, 'dist', 'headwater.js');

/** Without the caller's own settings, which could point the benchmark at a real warehouse. */
export function environment(settings: Settings): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DATABRICKS|HEADWATER)_/.test(name));
  return { ...Object.fromEntries(inherited), ...settings, NODE_ENV: 'production' };
}

/** Runs the built command line, and gives what it printed. */
export async function headwater(args: string[], settings: Settings = {}): Promise<string> {
  const options = { env: environment(settings), maxBuffer: Infinity };
  return (await promisify(execFile)(process.execPath, [HEADWATER, ...args], options)).stdout;
}
