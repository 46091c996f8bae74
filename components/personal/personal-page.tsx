'use client';

import clsx from 'clsx';
import { ChevronDown, Tag } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { ShareMenu } from '@/components/ui/share-menu';
import { TabbedPage } from '@/components/ui/tabbed-page';
import { TimeControl } from '@/components/ui/time-control';
import type { Pii } from '@/lib/answers/shapes/personal';
import { withQuery } from '@/lib/model/addresses';
import { formatCount } from '@/lib/model/wording';
import { pageOf, questionOf } from './findings/findings-question';
import { TABS } from './tabs';
import { type PersonalView, usePersonalView } from './use-personal-view';

/** The rest of an address can name a column, and so say that it holds personal data. */
const IN_TICKETS = ['at', 'version', 'tab', 'class', 'status', 'since'];

function ClassMenu({ view, classes }: { view: PersonalView; classes: Pii['classes'] }): ReactNode {
  const label = view.class ?? 'All classes';
  return (
    <Menu
      trigger={
        <button
          aria-label={`Class: ${label}`}
          className={clsx(
            'control min-w-0 shrink pr-1.5',
            view.class && 'border-accent/40 bg-accent-soft text-accent',
          )}
        >
          <Tag className={clsx('max-sm:hidden', !view.class && 'text-muted')} />
          <span className="max-w-48 truncate max-sm:hidden">{label}</span>
          <span className="truncate sm:hidden">{view.class ?? 'Class'}</span>
          <ChevronDown className="text-muted" />
        </button>
      }
    >
      <MenuChoices
        value={view.class ?? ''}
        choices={[
          ['', 'All classes'],
          ...classes.map(({ name, datasets }) => [name, `${name} (${formatCount(datasets)})`] as const),
        ]}
        onChange={(name) => view.set({ class: name || null })}
      />
    </Menu>
  );
}

export function PersonalPage(): ReactNode {
  const view = usePersonalView();
  const query = useSearchParams();
  // The findings, unfiltered, ask the same.
  const whole = useAnswer('pii', pageOf(questionOf(view.scope), 0), { keepLast: true });
  return (
    <TabbedPage
      title="Personal data"
      tabs={TABS}
      current={view.tab}
      hrefOf={(tab) => withQuery('/personal', { tab, ...view.scope, version: query.get('version') })}
    >
      <ClassMenu view={view} classes={whole.data?.classes ?? []} />
      <TimeControl at={view.at} onChange={(at) => view.set({ at })} />
      <ShareMenu
        subject="Personal data"
        answer={whole.isPlaceholderData ? undefined : whole.data}
        withheld={[...query.keys()].filter((key) => !IN_TICKETS.includes(key))}
      />
    </TabbedPage>
  );
}
