import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Awaited } from '@/components/states/awaited';
import { TabBody } from '@/components/states/tab-parts';
import { UNREAD_KINDS } from '@/lib/answers/shapes/replay';
import { DaysSection } from './days-section';
import { HistorySection } from './history-section';
import { Action } from './parts';
import { ReplaySection } from './replay-section';
import { UnreadSection } from './unread-sections';
import { useRefresh, useSyncAnswer } from './use-sync';

const DAYS_SHOWN = 400;

export function SyncTab(): ReactNode {
  const answer = useSyncAnswer('reconciliation', { days: DAYS_SHOWN });
  const refresh = useRefresh();
  return (
    <div className="min-h-0 grow overflow-y-auto">
      <TabBody>
        <Awaited answer={answer}>
          {({ summary, has_source, days }) => (
            <>
              <div className="flex items-start justify-between gap-3">
                <p role="status" className="text-base leading-6.5 font-medium">
                  {summary}
                </p>
                <Action busy={answer.isFetching} onClick={() => void refresh()}>
                  <RefreshCw className="text-muted" /> Refresh
                </Action>
              </div>
              {has_source && <ReplaySection />}
              {has_source && <DaysSection days={days} />}
            </>
          )}
        </Awaited>
        <HistorySection />
        {UNREAD_KINDS.map((what) => (
          <UnreadSection key={what} what={what} />
        ))}
      </TabBody>
    </div>
  );
}
