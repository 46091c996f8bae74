import type { Change } from './kinds';

/** Each kind of change, as the words before the names of what changes. */
export const CHANGE_LABELS: Record<Change, string> = {
  drop: 'Dropping',
  rename: 'Renaming',
  retype: 'Changing the type of',
  values: 'Changing the values of',
  failure: 'A failure of',
};
