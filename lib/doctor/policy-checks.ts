import { readPolicyFile } from '@/lib/model/policy-file';
import type { Settings } from '@/lib/server/setup/settings';
import { ok, type Outcome } from './finding';

export function checkPolicies({ policyFile }: Settings): Outcome {
  if (policyFile === undefined) return ok('None: HEADWATER_POLICIES is not set.');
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
