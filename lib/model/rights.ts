export const USER_ROLES = ['viewer', 'steward', 'producer', 'monitor', 'auditor', 'admin'] as const;
export type UserRole = (typeof USER_ROLES)[number];

export const PERMISSIONS = ['read', 'declare', 'push', 'monitor', 'audit', 'administer'] as const;
export type Permission = (typeof PERMISSIONS)[number];

const ALLOWED: Record<UserRole, readonly Permission[]> = {
  viewer: ['read'],
  steward: ['read', 'declare'],
  producer: ['push'],
  monitor: ['monitor'],
  auditor: ['read', 'audit'],
  admin: PERMISSIONS,
};

export function rolesThatMay(permission: Permission): UserRole[] {
  return USER_ROLES.filter((role) => ALLOWED[role].includes(permission));
}

export function may({ roles }: { roles: readonly UserRole[] }, permission: Permission): boolean {
  return roles.some((role) => ALLOWED[role].includes(permission));
}

/** How a caller proved who they are. `owner` can open the store itself, as a command on the server's machine can. */
export const PROOFS = ['local', 'oidc', 'databricks', 'apps', 'token', 'owner'] as const;
export type Proof = (typeof PROOFS)[number];

export const AUDIT_ACTIONS = [
  'view_personal_data',
  'export',
  'import',
  'sync',
  'push',
  'retry',
  'discard',
  'decide',
  'declare',
  'stitch',
  'silence',
  'unsilence',
  'check_alerts',
  'test_webhook',
  'prune',
  'compact',
  'backup',
  'restore',
  'issue_token',
  'revoke_token',
  'sign_in',
  'sign_out',
  'refused',
  'failed',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];
