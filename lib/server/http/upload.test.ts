import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { create } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { withUpload } from './upload';

test('an upload that ends only after its files are written is imported', async () => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'headwater-upload-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(path.join(cwd, 'edges.csv'), 'whole');
  async function* slowly() {
    yield await create({ cwd }, ['edges.csv']).concat();
    await sleep(300);
  }
  const request = Object.assign(Readable.from(slowly()), { headers: {} }) as IncomingMessage;
  const read = withUpload(request, ['edges.csv'], async ({ paths }) => readFileSync(paths[0], 'utf8'));
  expect(await read).toBe('whole');
});
