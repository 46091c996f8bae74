import { storeOwner } from '@/lib/access/viewer';
import { prepareSearch } from '@/lib/answers/search';
import type { Chore } from './upkeep';

/** Without the index a server is meant to stay small, so there the first search of texts reads them. */
export const PREPARE_SEARCH: Chore = {
  kind: 'search',
  every: 0,
  async run(service, signal) {
    const { lineage, gate } = await service.graph();
    await lineage.indexLoaded;
    if (lineage.indexState === 'ready' && !signal.aborted) await prepareSearch(gate.open(storeOwner()));
  },
};
