import { newTokenId, tokenLabel, type TokenRecord } from '@/lib/access/tokens';
import { AUDIT_PAGE, type ListedToken } from '@/lib/answers/shapes/access';
import type { OperationName } from '@/lib/answers/shapes/operations';
import { Problem } from '@/lib/model/errors';
import { DAY, formatTime, parseTime } from '@/lib/model/time';
import type { Perform } from './perform';
import { DECLARED_PERFORMERS } from './stewards/declaring';
import { ALERT_PERFORMERS } from './upkeep/alerts';
import { performStatus } from './upkeep/measuring';
import { PERFORM_REPLAY } from './upkeep/replay-operations';
import { RETENTION_PERFORMERS } from './upkeep/retention';

function listed({ issued_at, expires_at, revoked_at, ...token }: TokenRecord): ListedToken {
  return {
    ...token,
    state: revoked_at !== null ? 'revoked' : Date.now() < expires_at ? 'active' : 'expired',
    issued_at: formatTime(issued_at),
    expires_at: formatTime(expires_at),
    revoked_at: revoked_at === null ? null : formatTime(revoked_at),
  };
}

const issueToken: Perform<'issue-token'> = async ({ records }, viewer, { days, ...scope }) => {
  const { audit, tokens } = records;
  const now = Date.now();
  const record = {
    id: newTokenId(),
    name: scope.name,
    roles: [...new Set(scope.roles)],
    sees: [...new Set(scope.sees)],
    issued_by: viewer.name,
    issued_at: now,
    expires_at: now + days * DAY,
    revoked_at: null,
  };
  const issue = async (): Promise<string> => {
    // Or whoever stole an admin's token could outlast its revocation.
    if (viewer.proof === 'token')
      throw new Problem('forbidden', 'A token cannot issue another. That takes an admin who has signed in.');
    return tokens.issue(record);
  };
  const sees = record.sees.join(', ');
  const detail = `${record.roles.join(', ')} until ${formatTime(record.expires_at)}${sees && `; sees ${sees}`}`;
  const token = await audit.recordChange(viewer, 'issue_token', tokenLabel(record), issue, detail);
  return { ...listed(record), token };
};

const revokeToken: Perform<'revoke-token'> = async ({ records: { audit, tokens } }, viewer, { id }) => {
  const record = (await tokens.list()).find((token) => token.id === id);
  if (!record) throw new Problem('unknown_name', `No token has the id ${id}.`);
  // Also where another instance has revoked it already, so that this one refuses it at once.
  const now = Date.now();
  await audit.recordChange(viewer, 'revoke_token', tokenLabel(record), () => tokens.revoke(id, now));
  return listed({ ...record, revoked_at: record.revoked_at ?? now });
};

const searchAuditLog: Perform<'audit'> = async ({ records: { audit } }, viewer, input, signal) => {
  const { limit } = input;
  const [from, to] = [input.from, input.to].map((time) => (time === undefined ? time : parseTime(time)));
  if (from !== undefined && to !== undefined && from >= to)
    throw new Problem('bad_input', 'from must be earlier than to.');
  const cursor = input.before?.split('-').map(Number);
  const before = cursor && { happened_at: cursor[0], entry_id: cursor[1] };

  const found = await audit.search({ ...input, from, to, before, limit: limit + 1, signal });
  if (limit > AUDIT_PAGE) await audit.record(viewer, 'export', 'audit', JSON.stringify(input));
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    entries: found.slice(0, limit).map(({ happened_at, actor, proof, action, subject, detail }) => {
      return { time: formatTime(happened_at), actor, proof, action, subject, detail };
    }),
    next: last ? `${last.happened_at}-${last.entry_id}` : null,
  };
};

/** The desk has checked the permission and the input by the time that one of these is called. */
export const PERFORM: { [Name in OperationName]: Perform<Name> } = {
  me: async (_, { name, proof, roles, groups = [], sight }) => ({
    name,
    proof,
    roles: [...roles],
    groups: [...groups],
    sees_everything: sight.isWhole,
  }),
  agents: async ({ settings }) => ({ enabled: settings.mcp }),
  tokens: async ({ records: { tokens } }, _viewer, _input, signal) => ({
    tokens: (await tokens.list(signal)).map(listed),
  }),
  'issue-token': issueToken,
  'revoke-token': revokeToken,
  audit: searchAuditLog,
  ...ALERT_PERFORMERS,
  ...DECLARED_PERFORMERS,
  ...PERFORM_REPLAY,
  ...RETENTION_PERFORMERS,
  status: performStatus,
  decide: ({ records }, viewer, input) => records.stewardship.decide(viewer, input),
  merge: ({ records }, viewer, input) => records.stitching.merge(viewer, input),
  unmerge: ({ records }, viewer, input) => records.stitching.unmerge(viewer, input),
  dismiss: ({ records }, viewer, input) => records.stitching.dismiss(viewer, input),
  'preview-rule': ({ records }, viewer, input) => records.stitching.previewRule(viewer, input),
  'add-rule': ({ records }, viewer, input) => records.stitching.addRule(viewer, input),
  'withdraw-rule': ({ records }, viewer, input) => records.stitching.withdrawRule(viewer, input),
  'state-purpose': ({ records }, viewer, input) => records.stewardship.statePurpose(viewer, input),
};
