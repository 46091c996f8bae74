import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/use-me';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';
import { ALERT_STATES } from '@/lib/answers/shapes/alerts';
import { may } from '@/lib/model/rights';
import { formatCount } from '@/lib/model/wording';
import { AlertRow } from './alert-row';
import { Silences } from './silences';
import { useAlerts } from './use-alerts';
import { Webhooks } from './webhooks';

const PAGE_SIZE = 50;

const PARAMETERS = {
  /** From the link in a message. */
  alert: parseAsString,
  state: parseAsStringLiteral(ALERT_STATES),
  page: parseAsInteger.withDefault(1),
};

export function AlertsTab(): ReactNode {
  const [{ alert: id, state, ...asked }, change] = useQueryStates(PARAMETERS, { history: 'push' });
  const page = Math.max(1, asked.page);
  const answer = useAlerts({ id, state, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
  const me = useMe().data;
  const maySilence = me !== undefined && may(me, 'declare');
  const choose = (label: string, count: number, chosen: typeof state): ReactNode => (
    <button
      aria-pressed={id === null && state === chosen}
      onClick={() => change({ state: chosen, alert: null, page: null })}
      className="control aria-pressed:border-accent aria-pressed:bg-accent-soft"
    >
      {label} <span className="text-muted tabular-nums">{formatCount(count)}</span>
    </button>
  );
  return (
    <TabBody>
      <Awaited answer={answer}>
        {({ total, matched, alerts, silences, webhooks, ...head }) => (
          <>
            <AnswerHead answer={head} />
            <Section
              title={id === null ? 'Alerts' : 'Linked alert'}
              action={
                <div role="group" aria-label="Alerts by state" className="flex gap-1.5">
                  {choose('Open', total.firing + total.silenced, null)}
                  {choose('Resolved', total.resolved, 'resolved')}
                </div>
              }
            >
              {alerts.length === 0 && (
                <p className="px-3 py-2.5 text-xs text-muted">
                  {id === null
                    ? 'None. Only the sync, coverage, schemas, policies and what critical datasets depend on are watched.'
                    : 'No alert that you may see has that link. A resolved one is kept for 30 days.'}
                </p>
              )}
              <ul className="divide-y">
                {alerts.map((alert) => (
                  <li key={alert.id}>
                    <AlertRow alert={alert} isOpen={alert.id === id} maySilence={maySilence} />
                  </li>
                ))}
              </ul>
              <Pager page={page} size={PAGE_SIZE} total={matched} onChange={(to) => change({ page: to })} />
            </Section>
            <Silences silences={silences} mayChange={maySilence} />
            {webhooks && <Webhooks webhooks={webhooks} />}
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
