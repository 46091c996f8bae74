import { expect, test } from 'vitest';
import { withoutSecrets } from './secrets';

test.each([
  [
    "'jdbc:sqlserver://h:1433;user=me;password=hush;a=b'",
    "'jdbc:sqlserver://h:1433;user=me;password=***;a=b'",
  ],
  ["'postgres://me:hu@sh@h:5432/d'", "'postgres://me:***@h:5432/d'"],
  ["map('Authorization', 'Bearer hush')", "map('Authorization', 'Bearer ***')"],
  ["f(accountKey => 'hu\\'sh', n => 'x')", "f(accountKey => '***', n => 'x')"],
  ["aes_decrypt(unbase64(a), unbase64('hush'), 'GCM')", "aes_decrypt(unbase64(a), unbase64('***'), 'GCM')"],
  ["pgp_sym_decrypt(a, 'hush') || DECRYPT(b, 'hush')", "pgp_sym_decrypt(a, '***') || DECRYPT(b, '***')"],
  ["DecryptByPassPhrase(N'hush', a)", "DecryptByPassPhrase(N'***', a)"],
])('%s loses its secret', (text, rest) => {
  expect(withoutSecrets(text)).toBe(rest);
});

test.each([
  'abfss://box@account.dfs.core.windows.net/a',
  "'https://h:8080/users/me@example.com'",
  "CASE WHEN token = 'card' THEN secret('scope', 'name') END",
  '(WITH w AS (SELECT "a" x) SELECT x FROM w)',
  `'${'long'.repeat(1e6)}'`,
])('text without one stays: %#', (text) => {
  expect(withoutSecrets(text) === text).toBe(true);
});
