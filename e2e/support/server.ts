import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { stringify } from 'csv-stringify/sync';

const CLI = path.join(import.meta.dirname, '../../dist/headwater.js');
const GREETING = 'Headwater is at ';

/** A developer's own settings must not point a test at a real warehouse. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(DATABRICKS|HEADWATER)_/.test(name)),
) as NodeJS.ProcessEnv;

export interface Server {
  url: string;
  importPaths: (...paths: string[]) => Promise<unknown>;
  /** Imports each list of rows as a CSV file. */
  importRows: (sheets: Record<string, object[]>) => Promise<unknown>;
}

/** Runs the built product on a store of its own for as long as `use` takes. */
export async function withServer(command: 'demo' | 'serve', use: (server: Server) => Promise<void>) {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-e2e-'));
  const data = ['--data', path.join(folder, 'data')];
  const child = spawn(process.execPath, [CLI, command, '--port', '0', ...data], {
    env,
    stdio: 'pipe',
  });
  const exited = once(child, 'exit');
  let messages = '';
  child.stderr.on('data', (chunk) => (messages += chunk));

  const importPaths = (...paths: string[]) =>
    promisify(execFile)(process.execPath, [CLI, 'import', ...paths, ...data], { env });
  const importRows = (sheets: Record<string, object[]>) =>
    importPaths(
      ...Object.entries(sheets).map(([name, rows]) => {
        const file = path.join(folder, `${name}.csv`);
        writeFileSync(file, stringify(rows, { header: true }));
        return file;
      }),
    );

  try {
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on(
        'line',
        (line) => line.startsWith(GREETING) && resolve(line.slice(GREETING.length)),
      );
      child.on('close', () => reject(new Error(`The server stopped:\n${messages}`)));
    });
    await use({ url, importPaths, importRows });
  } finally {
    child.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
}
