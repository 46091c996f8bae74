import type { Grant } from '@/lib/access/losses';
import { tokenLabel, type Tokens } from '@/lib/access/tokens';
import type { Settings } from './settings';

/** Every grant of prefixes: those of the access file, and of the tokens that are still good. */
export async function allGrants({ env }: Settings, tokens: Tokens): Promise<Grant[]> {
  const path = env.HEADWATER_ACCESS_FILE;
  // Only with a file, so that no other command waits for the YAML library to load.
  const file = path ? (await import('@/lib/sign-in/access-file')).readAccessFile(path) : undefined;
  return [
    ...Object.entries(file?.groups ?? {}).map(([name, grant]) => ({ ...grant, holder: `the group ${name}` })),
    ...Object.entries(file?.users ?? {}).map(([name, grant]) => ({ ...grant, holder: name })),
    ...(await tokens.list())
      .filter(({ revoked_at, expires_at }) => revoked_at === null && Date.now() < expires_at)
      .map((token) => ({ ...token, holder: tokenLabel(token) })),
  ];
}
