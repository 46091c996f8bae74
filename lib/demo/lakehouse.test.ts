import { expect, it } from 'vitest';
import { resolveLakehouse } from './lakehouse';
import { job, table } from './notation';

const users = table('app.bronze.users', '', 'id: int; email #email_address -- Sign-in name.; _loaded_at', {
  from: 's3://drop/users',
});
const withColumns = (columns: string) =>
  resolveLakehouse([job('Load', 'team', [users, table('app.gold.people', '', columns)])]);

it('reads the notation of columns', () => {
  const { tables } = withColumns('users(*); user_count = count users.id; digest = hash users.email');
  const source = (column: string) => [{ dataset: 'app.bronze.users', column }];
  expect(tables.get('app.bronze.users')!.columns).toMatchObject([
    { name: 'id', type: 'int', sources: [{ dataset: 's3://drop/users', column: 'id' }] },
    { name: 'email', type: 'string', tag: 'email_address', comment: 'Sign-in name.' },
    { name: '_loaded_at', type: 'timestamp', sources: [] },
  ]);
  expect(tables.get('app.gold.people')!.columns).toMatchObject([
    { name: 'id', type: 'int', how: 'IDENTITY', sources: source('id') },
    { name: 'email', tag: undefined, sources: source('email') },
    { name: 'user_count', type: 'bigint', how: 'AGGREGATION', sources: source('id') },
    { name: 'digest', how: 'MASKED' },
  ]);
});

it.each([
  ['users(phone)', /No such sample columns.*phone/],
  ['id = staff.id', /No sample table is called staff/],
  ['id := users.id', /Cannot read/],
])('refuses %s', (columns, message) => expect(() => withColumns(columns)).toThrow(message));
