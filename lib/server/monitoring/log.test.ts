import { randomBytes } from 'node:crypto';
import { format } from 'node:util';
import { expect, test } from 'vitest';
import { HttpBrowser } from '@/test/support/http-browser';
import { startOidc } from '@/test/support/oidc';
import { startDemo } from '@/test/support/sample';
import { createLog } from './log';

const SECRET = 'Zk3Qp8vN2xW7bT5m';

function logged(write, env = {}) {
  let text = '';
  write(createLog(env, { write: (line) => void (text += line) }));
  return text;
}

/** Each way in which a text can reach the log. */
const WAYS = [
  (log, text) => log.warn(text),
  (log, text) => log.child({ about: text }).info({ deep: [{ down: text }] }),
  (log, text) => log.error(new Error('outer', { cause: new Error('inner', { cause: new Error(text) }) })),
  (log, text) => log.error(new AggregateError([new Error(text)], 'several')),
];

test.each([
  `Authorization: Bearer ${SECRET}`,
  `sent Basic ${SECRET}==`,
  `cookie: theme=dark; headwater.session=${SECRET}`,
  `GET /api/auth/callback/oidc?code=${SECRET}&state=${SECRET}`,
  `grant_type=refresh_token&refresh_token=${SECRET}&code_verifier=${SECRET}`,
  JSON.stringify({ access_token: SECRET, code: SECRET }),
  JSON.stringify({ body: JSON.stringify({ client_secret: SECRET }) }),
  format({ headers: { 'x-forwarded-access-token': SECRET } }),
  `https://proxy:${SECRET}@example.com`,
  `hw_tok_${SECRET} hw_local_${SECRET} dapi0123abcd${SECRET} eyJhbGciOiJ.${SECRET}.${SECRET}`,
])('masks the secret in %s', (text) => {
  for (const way of WAYS) {
    const line = logged((log) => way(log, `before ${text}`));
    expect(line).toContain('before');
    expect(line).not.toContain(SECRET);
  }
});

test('masks a secret from the settings, however it is spelt', () => {
  const value = `${SECRET}/"+`;
  for (const text of [value, encodeURIComponent(value), JSON.stringify(value)]) {
    for (const way of WAYS) {
      const line = logged((log) => way(log, text), { DATABRICKS_CLIENT_SECRET: `${value}\n` });
      expect(line).toContain('[secret]');
      expect(line).not.toContain(SECRET);
    }
  }
});

test('masks fields by their names, and leaves out what a library hung on an error', () => {
  const fields = { headers: { Cookie: SECRET }, refreshToken: SECRET, code: SECRET, body: Buffer.from('a') };
  expect(JSON.parse(logged((log) => log.info(fields)))).toMatchObject({
    headers: { Cookie: '[secret]' },
    refreshToken: '[secret]',
    code: '[secret]',
    body: '[secret]',
  });
  expect(logged((log) => log.error(Object.assign(new Error('failed'), { sent: SECRET })))).not.toContain(
    SECRET,
  );
});

test('keeps what is needed to find a fault', () => {
  const cause = new Error('connect ECONNREFUSED 127.0.0.1:443');
  const error = Object.assign(new Error('The token was refused', { cause }), { code: 'ERR_TLS1_3' });
  const { err } = JSON.parse(logged((log) => log.error(error), { HEADWATER_URL: '127.0.0.1:443' }));
  expect(err.message).toBe('The token was refused: connect ECONNREFUSED 127.0.0.1:443');
  expect(err.code).toBe('ERR_TLS1_3');
  expect(err.stack).toContain('log.test.ts');
});

test('a running server prints no secret, whoever writes to its console', async () => {
  const user = 'finance@example.com';
  const oidc = await startOidc({ users: { [user]: [] } });
  // Stands for a library that prints all that it can reach.
  const careless = `import { subscribe } from 'node:diagnostics_channel';
    subscribe('http.server.request.start', ({ request: { url, headers } }) =>
      console.error(new Error('careless', { cause: { url, headers, said: Object.values(process.env).join(' ').match(/\\b[0-9a-f]{32,}/g) } })));`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(careless)}`;
  const server = await startDemo({ env: { ...oidc.env, NODE_OPTIONS } });
  const bearer = randomBytes(16).toString('base64url');
  const browser = new HttpBrowser();
  const secrets = [oidc.env.HEADWATER_SECRET, oidc.env.HEADWATER_CLIENT_SECRET, bearer];
  try {
    const callback = await browser.logIn(await browser.beginSignIn(server.url), user);
    await browser.fetch(callback);
    expect((await browser.fetch(`${server.url}/api/v1/me`)).status).toBe(200);
    await fetch(`${server.url}/api/v1/me`, { headers: { authorization: `Bearer ${bearer}` } });
    secrets.push(callback.searchParams.get('code')!, ...oidc.seen.tokens);
    secrets.push(browser.cookies.get('headwater.session')!);
    await expect.poll(server.messages).toContain('authorization');
  } finally {
    await Promise.all([server.stop(), oidc.stop()]);
  }
  expect(server.messages()).toContain('/api/auth/callback/oidc?code=[secret]');
  expect(secrets.filter((secret) => server.messages().includes(secret))).toEqual([]);
});
