import { readPolicyFile } from '@/lib/model/policy-file';
import type { Settings } from '@/lib/server/setup/settings';
import { ok, type Outcome } from './finding';

/** `served` are those of the server on this store, such as the demo's. */
export function checkPolicies({ policyFile }: Settings, served: string[] = []): Outcome {
  if (policyFile === undefined) {
    return served.length === 0
      ? ok('None: HEADWATER_POLICIES is not set.')
      : ok(`The server on this store has ${served.join(', ')}. HEADWATER_POLICIES is not set here.`);
  }
  const { policies } = readPolicyFile(policyFile);
  const expired = policies.flatMap(({ name, exceptions }) =>
    exceptions.filter(({ expires }) => expires <= Date.now()).map(({ place }) => `${place} in ${name}`),
  );
  if (expired.length === 0) return ok(`${policies.map(({ name }) => name).join(', ')}.`);
  return {
    state: 'warning',
    detail: `Exceptions have expired: ${expired.join(', ')}.`,
    fix: `Renew or remove them in ${policyFile}.`,
  };
}
