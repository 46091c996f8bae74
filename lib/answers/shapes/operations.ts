import { z } from 'zod';
import { PROOFS, USER_ROLES, type Permission } from '@/lib/model/rights';
import { auditEntry, auditInput, issueTokenInput, revokeTokenInput, tokenRecord } from './access';
import { ALERT_OPERATIONS } from './alerts';
import { DECLARED_OPERATIONS } from './declared';
import { HEALTH_OPERATIONS } from './health';
import { RETENTION_OPERATIONS } from './retention';
import { REPLAY_OPERATIONS } from './replay';
import { STEWARD_OPERATIONS } from './stewards';
import { STITCHING_OPERATIONS } from './stitching';

interface Operation {
  about: string;
  /** A `POST` takes its input as a JSON body. */
  method: 'GET' | 'POST';
  /** Null for anyone who is signed in. */
  needs: Permission | null;
  input: z.ZodObject;
  output: z.ZodType;
}

/** What can be asked or done beside questions about lineage. Routes and OpenAPI are made from this. */
export const OPERATIONS = {
  me: {
    about: 'Who is asking, and with which roles',
    method: 'GET',
    needs: null,
    input: z.object({}),
    output: z.object({
      name: z.string(),
      proof: z.enum(PROOFS),
      roles: z.array(z.enum(USER_ROLES)),
      groups: z.array(z.string()),
      sees_everything: z.boolean(),
    }),
  },
  agents: {
    about: 'Whether agents may ask by MCP, at /api/v1/mcp',
    method: 'GET',
    needs: 'read',
    input: z.object({}),
    output: z.object({ enabled: z.boolean() }),
  },
  tokens: {
    about: 'The tokens issued to machines, newest first',
    method: 'GET',
    needs: 'administer',
    input: z.object({}),
    output: z.object({ tokens: z.array(tokenRecord) }),
  },
  'issue-token': {
    about: 'Issues a bearer token, which is shown only this once',
    method: 'POST',
    needs: 'administer',
    input: issueTokenInput,
    output: tokenRecord.extend({ token: z.string() }),
  },
  'revoke-token': {
    about: 'Revokes a token for good',
    method: 'POST',
    needs: 'administer',
    input: revokeTokenInput,
    output: tokenRecord,
  },
  audit: {
    about: 'Searches the audit log, newest first',
    method: 'GET',
    needs: 'audit',
    input: auditInput,
    output: z.object({ entries: z.array(auditEntry), next: z.string().nullable() }),
  },
  ...STEWARD_OPERATIONS,
  ...DECLARED_OPERATIONS,
  ...STITCHING_OPERATIONS,
  ...ALERT_OPERATIONS,
  ...REPLAY_OPERATIONS,
  ...RETENTION_OPERATIONS,
  ...HEALTH_OPERATIONS,
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;
export type OperationInput<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['input']>;
export type OperationOutput<Name extends OperationName> = z.output<(typeof OPERATIONS)[Name]['output']>;
