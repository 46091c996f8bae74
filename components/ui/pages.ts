/** The pages of the top bar. */
export const PAGES = [
  ['/', 'Home'],
  ['/explore', 'Explore'],
  ['/personal', 'Personal data'],
  ['/quality', 'Quality'],
  ['/changes', 'Changes'],
  ['/unused', 'Unused'],
  ['/systems', 'Systems'],
  ['/operations', 'Operations'],
] as const;

/** The palette also has those that start by asking for a name. */
export const ALL_PAGES = [
  ...PAGES,
  ['/impact', 'Impact: what will this break?'],
  ['/cause', 'Root cause: why is this wrong?'],
  ['/operations?tab=missing', 'Missing lineage: why is there none here?'],
  ['/provenance', 'Provenance: how is this made?'],
  ['/systems?tab=import', 'Import files'],
  ['/systems?tab=declared', 'Declared lineage'],
] as const;
