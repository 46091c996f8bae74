import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { PageSearch } from '@/components/search/search-box';
import { TabBody } from '@/components/states/tab-parts';
import { isOutside, roleOf } from '@/lib/model/kinds';
import { Diagnosis } from './diagnosis';
import { UncoveredList } from './uncovered-list';

export function MissingTab(): ReactNode {
  const [node, setNode] = useQueryState('node', { history: 'push' });
  return (
    <TabBody>
      <div className="space-y-2">
        <h2 className="font-semibold">Why is lineage missing here?</h2>
        <PageSearch
          // Emptied by a pick, which closes its list.
          key={node}
          label="Name a table or view"
          accepts={({ kind }) => kind === 'column' || (roleOf(kind) === 'dataset' && !isOutside(kind))}
          onPick={({ name }) => void setNode(name)}
          onUnknown={(name) => void setNode(name)}
        />
      </div>
      {node ? <Diagnosis node={node} /> : <UncoveredList />}
    </TabBody>
  );
}
