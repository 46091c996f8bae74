import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { headwater } from '@/test/support/product';
import { startReceiver } from '@/test/support/receiver';
import { copySample } from '@/test/support/sample';

test("without a server, a check sends the sample's incident, and a failing webhook shows without its address", async () => {
  const [data, receiver] = [mkdtempSync(path.join(tmpdir(), 'headwater-alerts-')), await startReceiver()];
  onTestFinished(() => (receiver.stop(), rmSync(data, { recursive: true })));
  await copySample(data);
  const env = { HEADWATER_WEBHOOK: `${receiver.url}/s3cret` };
  const alerts = (...args: string[]) => headwater(['alerts', ...args, '--data', data], { env });
  receiver.answer = () => ({ status: 503 });

  expect((await alerts('silence', 'crn', '--hours', '1', '--reason', 'Moving')).err).toContain(
    'check its spelling',
  );
  expect((await alerts('check')).err).toMatch(/alerts are firing: 2 pages/);
  const { out, err } = await alerts('--kind', 'schema_change');
  expect(out).toMatch(/firing +page +schema_change .*amount_cents` changed type/);
  expect(err).toMatch(
    /Silence \w+: crn .*\nWebhook HEADWATER_WEBHOOK: It answered with status 503. 2 waiting/,
  );
  const tried = await alerts('test');
  expect(tried.status).toBe(1);
  expect([out, err, tried.out, tried.err].join()).not.toContain('s3cret');
});
