import type { ReactNode } from 'react';
import { Ago } from '@/components/ui/ago';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { Claim, Declaration, Revision } from '@/lib/answers/shapes/declared';
import { capitalised, firstFew } from '@/lib/model/wording';

const COLUMNS_SHOWN = 12;

function actionInWords({ action, restores }: Revision): string {
  if (action === 'restored') return restores === 0 ? 'Undone' : `Back to revision ${restores}`;
  return capitalised(action);
}

function claimInWords({ source, target, columns }: Claim): string {
  const pairs = firstFew(
    columns.map((pair) => [pair.source, pair.target].filter(Boolean).join(' → ')),
    COLUMNS_SHOWN,
  );
  return `${source} → ${target}${pairs.length > 0 ? ` (${pairs.join(', ')})` : ''}`;
}

interface Props {
  history: Declaration['history'];
  /** What can be done with an earlier revision. */
  actionOf: (revision: Revision) => ReactNode;
}

export function History({ history, actionOf }: Props): ReactNode {
  return (
    <Section title="History" count={history[0].revision}>
      <Rows items={history} first={10} empty="">
        {(entry) => (
          <div className="flex items-start gap-3 px-3 py-2 text-xs leading-5">
            <span className="text-muted tabular-nums">{entry.revision}</span>
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p>
                <span className="font-medium">{actionInWords(entry)}</span>
                {entry.by && ` by ${entry.by}`}{' '}
                <span className="text-muted">
                  <Ago time={entry.at} />
                </span>
              </p>
              {entry.reason && <p className="whitespace-pre-line">{entry.reason}</p>}
              {entry.claim && <p className="font-mono text-2xs text-muted">{claimInWords(entry.claim)}</p>}
            </div>
            {actionOf(entry)}
          </div>
        )}
      </Rows>
    </Section>
  );
}
