import type { Chore } from './upkeep';

/** So that the first reader after a pass does not wait for the audit of personal data. */
export const PREPARE_AUDIT: Chore = {
  kind: 'audit',
  every: 0,
  async run(service, signal) {
    const { lineage } = await service.graph();
    await lineage.indexLoaded;
    // Without the index an audit fetches most edges from the store, which is worth it only if someone asks.
    if (lineage.indexState === 'ready' && !signal.aborted) await lineage.audits.prepare();
  },
};
