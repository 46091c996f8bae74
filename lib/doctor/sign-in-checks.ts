/** Whether people can sign in, and be asked about. */
import { UnityCatalog } from '@/lib/access/unity-catalog';
import { formatCount } from '@/lib/model/wording';
import { Provider } from '@/lib/sign-in/provider';
import type { ProviderSettings, SignInSettings } from '@/lib/sign-in/settings';
import { TOKEN_PATTERN } from '@/lib/store/databricks/credentials';
import type { WarehouseSettings } from '@/lib/store/databricks/settings';
import { check, type Finding, ok, type Outcome, skipped } from './finding';

const NO_TOKEN = skipped("It takes a person's own token, in HEADWATER_USER_TOKEN.");

async function discovery(settings: ProviderSettings): Promise<Outcome> {
  const { metadata } = (await new Provider(settings).discover()).issuer;
  const needed = ['authorization_endpoint', 'token_endpoint', 'jwks_uri'] as const;
  const lacking = needed.filter((name) => !metadata[name]);
  if (lacking.length > 0) throw new Error(`${settings.discoveryUrl} gives no ${lacking.join(' or ')}.`);
  const hosts = new Set(needed.map((name) => new URL(String(metadata[name])).host));
  return ok(`The issuer is ${metadata.issuer}. Sign-in must reach ${[...hosts].join(' and ')}.`);
}

async function visibility(warehouse: WarehouseSettings, groups: string[], token: string): Promise<Outcome> {
  const catalog = new UnityCatalog(warehouse, groups);
  const { name, groups: own, rights } = await catalog.personOf(token).finally(() => catalog.close());
  const jobs = rights.processes.job ? 'workspace permissions' : 'the datasets that they use';
  return ok(
    `${name} sees whole catalogs: ${formatCount(rights.catalogs.size)}, other tables: ${formatCount(rights.tables.size)}. ` +
      `Configured groups: ${own.join(', ') || 'none'}. Jobs follow ${jobs}.`,
  );
}

async function scimMe({ host, port }: WarehouseSettings, token: string): Promise<Outcome> {
  // Or `fetch` would quote it in its error.
  if (!TOKEN_PATTERN.test(token)) return skipped('HEADWATER_USER_TOKEN is no token.');
  const { status } = await fetch(`https://${host}:${port}/api/2.0/preview/scim/v2/Me`, {
    headers: { authorization: `Bearer ${token}` },
    redirect: 'manual',
    signal: AbortSignal.timeout(10_000),
  });
  return ok(`HTTP ${status}. Headwater does not need it: it asks for groups in SQL.`);
}

export async function checkSignIn(signIn: SignInSettings, userToken: string | undefined): Promise<Finding[]> {
  const findings: Promise<Finding>[] = [];
  if ('provider' in signIn) {
    findings.push(
      check('sign-in provider', () => discovery(signIn.provider), {
        state: 'failed',
        fix: 'Check HEADWATER_ISSUER, and that this machine can reach it.',
      }),
      check('ID token claims', () =>
        skipped('Only a sign-in in a browser gives one. Sign in, and open /api/v1/me.'),
      ),
    );
  }
  if ('warehouse' in signIn) {
    const { warehouse, rules } = signIn;
    findings.push(
      check("a person's visibility", () =>
        userToken ? visibility(warehouse, rules.groups, userToken) : NO_TOKEN,
      ),
      check('SCIM Me', () => (userToken ? scimMe(warehouse, userToken) : NO_TOKEN), { state: 'skipped' }),
    );
  }
  return Promise.all(findings);
}
