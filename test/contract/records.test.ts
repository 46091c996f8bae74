import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { AuditLog } from '@/lib/access/audit-log';
import { Tokens } from '@/lib/access/tokens';
import { unrestricted } from '@/lib/access/viewer';
import { Ledger } from '@/lib/alerts/ledger';
import { OPERATIONS, type OperationName } from '@/lib/answers/shapes/operations';
import { parseInput } from '@/lib/answers/shapes/questions';
import { formatTime } from '@/lib/model/time';
import { PERFORM } from '@/lib/server/operations';
import type { Service } from '@/lib/server/service';
import type { Records } from '@/lib/server/service';
import type { Engine } from '@/lib/store/engine';
import { Lease } from '@/lib/store/lease';
import { queryAll } from '@/lib/store/query';
import { statements } from '@/lib/store/statements';
import { onWarehouse } from '@/test/support/engine';
import { march } from '@/test/support/notation';
import { atTime, openRecordsEngine } from '@/test/support/records';

const sql = (text: string) => ({ name: 'records', text });
const admin = unrestricted('platform@example.com', 'local');

let engine: Engine;
beforeAll(async () => {
  engine = await openRecordsEngine();
  return () => engine.close();
});

/** Each call is as on an instance that has just started. */
function operate<Name extends OperationName>(name: Name, input: object) {
  const records = { audit: new AuditLog(engine), tokens: new Tokens(engine) } as Records;
  return PERFORM[name]({ records } as Service, admin, parseInput(OPERATIONS[name].input, input) as never);
}

test('a token is stored as a hash, known to another instance, and revoked for good', async () => {
  const scope = { name: 'Prüfung', roles: ['steward'], sees: ['farm.raw', "s3://farm/o'clock"] };
  const { token, ...record } = await operate('issue-token', scope);
  expect(await new Tokens(engine).viewerOf(token)).toMatchObject({
    name: `Prüfung (${record.id})`,
    proof: 'token',
    roles: ['steward'],
    sight: { prefixes: scope.sees, isWhole: false },
  });

  const revoked = await operate('revoke-token', { id: record.id });
  expect(revoked).toEqual({ ...record, state: 'revoked', revoked_at: expect.any(String) });
  await new Tokens(engine).revoke(record.id, Date.now() + 1000);
  expect(await operate('tokens', {})).toEqual({ tokens: [revoked] });
  expect(await new Tokens(engine).viewerOf(token)).toBeUndefined();

  const { entries } = await operate('audit', { text: record.id });
  expect(entries.map(({ action }) => action)).toEqual(['revoke_token', 'issue_token']);
  const stored = await queryAll(engine, sql('SELECT * FROM access_token'), {}, z.unknown());
  expect(JSON.stringify([stored, entries])).not.toContain(token.slice(-20));
});

test('the latest revision of a record of alerts counts, and pruning keeps only that', async () => {
  const silence = (id: string, until: number) =>
    ({
      type: 'silence',
      record: { id, name: "s3://farm/o'clock", kind: null, reason: '\\ "ß"', by: 'a', from: 0, until },
    }) as const;
  for (const step of statements('migrations/014-alerts')) await engine.run(step);
  const ledger = new Ledger(engine);
  await atTime(march(1), () => ledger.write([silence('kept', 1), silence('spent', 1)]));
  await atTime(march(1), () => ledger.write([silence('kept', 2)]));
  const [other, lease] = [new Ledger(engine), new Lease(engine, 'alert_lease')];
  await other.load();
  expect(other.get('silence', 'kept')).toEqual(silence('kept', 2).record);

  expect(await lease.take()).toEqual({ state: 'taken' });
  await other.prune(({ record }) => record.id === 'spent').finally(() => lease.release(true));
  const stored = await queryAll(engine, sql('SELECT id, revision FROM alert_record'), {}, z.unknown());
  expect(stored).toEqual([{ id: 'kept', revision: 2 }]);
});

describe('the audit log', () => {
  const actor = (name: string) => ({ name, proof: 'oidc' as const });
  const subjects = async (search: object) => {
    const { entries } = await operate('audit', { to: formatTime(march(31)), ...search });
    return entries.map(({ subject }) => subject);
  };

  beforeAll(() => {
    const audit = new AuditLog(engine);
    return Promise.all([
      atTime(march(1), () =>
        audit.record(actor('Finance@example.com'), 'view_personal_data', 'farm.İzmir.ΟΔΟΣ'),
      ),
      ...['a', 'b', 'c'].map((file) =>
        atTime(march(2), () => audit.record(actor('finance@example.com'), 'import', file)),
      ),
      atTime(march(3), () =>
        audit.record(actor('corporate-finance@example.com'), 'export', 'trace', "100%_'\\"),
      ),
    ]);
  });

  test.each([
    [{ actor: 'FINANCE@' }, ['c', 'b', 'a', 'farm.İzmir.ΟΔΟΣ']],
    [{ action: 'export' }, ['trace']],
    [{ text: 'izmir.οδοσ' }, ['farm.İzmir.ΟΔΟΣ']],
    [{ text: "%_'\\" }, ['trace']],
    [{ from: formatTime(march(2)), to: formatTime(march(3)) }, ['c', 'b', 'a']],
    [{ actor: 'corporate', action: 'import' }, []],
  ])('is searched by %j', async (search, expected) => expect(await subjects(search)).toEqual(expected));

  test('pages miss and repeat nothing, within one millisecond and while entries are added', async () => {
    const first = await operate('audit', { to: formatTime(march(31)), limit: 2 });
    expect(first.entries.map(({ subject }) => subject)).toEqual(['trace', 'c']);
    await atTime(march(4), () => new AuditLog(engine).record(actor('sales@example.com'), 'sync', 'later'));
    const rest = await operate('audit', { limit: 3, before: first.next });
    expect(rest.entries.map(({ subject }) => subject)).toEqual(['b', 'a', 'farm.İzmir.ΟΔΟΣ']);
    expect(rest.next).toBeNull();
  });

  test
    .runIf(onWarehouse)
    .each(['DELETE FROM audit_log', "UPDATE audit_log SET actor = ''", 'DELETE FROM token_revocation'])(
    'Delta refuses %s',
    (text) => expect(engine.run(sql(text))).rejects.toThrow(/appendOnly/),
  );
});
