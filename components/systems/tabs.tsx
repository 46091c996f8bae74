import type { PageTab } from '@/components/ui/tabbed-page';
import type { Permission } from '@/lib/model/rights';
import { DeclaredTab } from './declared/declared-tab';
import { ImportTab } from './import/import-tab';
import { LooseEndsTab } from './stitching/loose-ends-tab';
import { MatchesTab } from './stitching/matches-tab';
import { StitchesTab } from './stitching/stitches-tab';

/** In the order shown. The first opens by default, so it must be for everyone. */
export const TABS: (PageTab & { needs?: Permission })[] = [
  // One tab a line.
  { name: 'loose-ends', label: 'Loose ends', Tab: LooseEndsTab },
  { name: 'matches', label: 'Matches', Tab: MatchesTab },
  { name: 'aliases', label: 'Aliases', Tab: StitchesTab },
  { name: 'declared', label: 'Declared', Tab: DeclaredTab },
  { name: 'import', label: 'Import', Tab: ImportTab, needs: 'declare' },
];
