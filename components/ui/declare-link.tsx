import Link from 'next/link';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/model/addresses';
import { useMe } from '@/components/api/use-me';
import { useTime } from '@/components/api/use-time';
import { may } from '@/lib/model/rights';

/** A declaration holds from today, so none is offered beside a view of the past. */
export function useMayDeclare(): boolean {
  const me = useMe().data;
  return useTime() === null && me !== undefined && may(me, 'declare');
}

interface Props {
  source?: string;
  target?: string;
  className: string;
  children: ReactNode;
}

/** Opens the form with these ends filled in; nothing for those who may not declare. */
export function DeclareLink({ source, target, ...link }: Props): ReactNode {
  if (!useMayDeclare()) return null;
  return (
    <Link
      href={withQuery('/systems', { tab: 'declared', form: true, source, target })}
      prefetch={false}
      {...link}
    />
  );
}
