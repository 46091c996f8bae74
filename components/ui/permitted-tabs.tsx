import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/model/addresses';
import { useMe } from '@/components/api/use-me';
import { may, type Permission } from '@/lib/model/rights';
import { TabbedPage, type PageTab } from './tabbed-page';

interface Props {
  title: string;
  path: string;
  /** One with `needs` is offered only to those who have that permission. */
  tabs: (PageTab & { needs?: Permission })[];
  children?: ReactNode;
}

/** A page of tabs that share nothing but their path. */
export function PermittedTabs({ title, path, tabs, children }: Props): ReactNode {
  const [current] = useQueryState('tab', parseAsString.withDefault(tabs[0].name));
  const me = useMe().data;
  // A link to a tab that is not for this person still opens it, to show the refusal.
  const offered = tabs.filter(({ name, needs }) => !needs || name === current || (me && may(me, needs)));
  return (
    <TabbedPage title={title} tabs={offered} current={current} hrefOf={(tab) => withQuery(path, { tab })}>
      {children}
    </TabbedPage>
  );
}
