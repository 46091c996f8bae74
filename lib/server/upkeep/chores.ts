import { JUDGE_ALERTS } from './alerts';
import { MEASURING_CHORES } from './measuring';
import { PREPARE_AUDIT } from './prepare-audit';
import { PREPARE_SEARCH } from './prepare-search';
import { REPLAY_CHORES } from './replay-chores';
import { RETENTION_CHORES } from './retention';
import type { Chore } from './upkeep';

/** In the order that they run. */
export const CHORES: Chore[] = [
  ...REPLAY_CHORES,
  ...RETENTION_CHORES,
  PREPARE_SEARCH,
  PREPARE_AUDIT,
  ...MEASURING_CHORES,
  JUDGE_ALERTS,
];
