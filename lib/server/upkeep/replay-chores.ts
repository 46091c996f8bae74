import { hasSource, RECONCILE } from './reconciliation';
import type { Chore } from './upkeep';

export const REPLAY_CHORES: Chore[] = [
  { kind: 'resume', every: 0, appliesTo: hasSource, run: ({ replays }) => replays.resumeIfDue() },
  { kind: 'retry', every: 0, run: ({ unread }, signal) => unread.retryDue(signal) },
  RECONCILE,
];
