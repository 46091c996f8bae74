import type { PageTab } from '@/components/ui/tabbed-page';
import type { Permission } from '@/lib/model/rights';
import { DeclaredTab } from './declared/declared-tab';
import { ImportTab } from './import/import-tab';

/** In the order shown. The first opens by default, so it must be for everyone. */
export const TABS: (PageTab & { needs?: Permission })[] = [
  // One tab a line.
  { name: 'declared', label: 'Declared', Tab: DeclaredTab },
  { name: 'import', label: 'Import', Tab: ImportTab, needs: 'declare' },
];
