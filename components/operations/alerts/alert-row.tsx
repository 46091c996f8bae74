import clsx from 'clsx';
import { Bell, BellOff, BellRing, ChevronRight, CircleCheck, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { useRef, type ReactNode } from 'react';
import { Ago } from '@/components/ui/ago';
import { NodeRow } from '@/components/ui/node-row';
import { Prose } from '@/components/ui/prose';
import { formatMoment } from '@/components/wording/times';
import type { ShownAlert } from '@/lib/answers/shapes/alerts';
import { causeHref, detailsHref, withQuery } from '@/lib/model/addresses';
import { ALERT_TITLES } from '@/lib/model/alerts';
import { formatCount } from '@/lib/model/wording';
import { SilenceDialog } from './silence-dialog';

const LOOKS: Record<'page' | 'ticket' | 'silenced' | 'resolved', [icon: LucideIcon, colour: string]> = {
  page: [BellRing, 'text-bad'],
  ticket: [Bell, 'text-warn'],
  silenced: [BellOff, 'text-muted'],
  resolved: [CircleCheck, 'text-good'],
};

/** The page that tells the rest. */
function onward({ kind, cause, policy, grouped }: ShownAlert): [label: string, href: string] {
  if (policy !== null) return ['See the violations', withQuery('/personal', { tab: 'policies', policy })];
  if (!cause) return ['See the health of the sync', '/operations'];
  if (kind === 'schema_change')
    return ['See the change and its impact', withQuery('/changes', { filter: cause.name })];
  return ['Why is this wrong?', causeHref((grouped.listed.at(-1) ?? cause).name)];
}

function Nodes({
  title,
  some: { total, listed },
}: {
  title: string;
  some: ShownAlert['grouped'];
}): ReactNode {
  if (total === 0) return null;
  return (
    <div className="min-w-0">
      <h3 className="mb-1 text-xs font-medium">
        {title} <span className="font-normal text-muted tabular-nums">{formatCount(total)}</span>
      </h3>
      <ul className="divide-y overflow-hidden rounded-md border bg-raised">
        {listed.map((node) => (
          <li key={node.name}>
            <NodeRow node={node} href={detailsHref(node)} />
          </li>
        ))}
        {total > listed.length && (
          <li className="px-3 py-1.5 text-xs text-muted">and {formatCount(total - listed.length)} more</li>
        )}
      </ul>
    </div>
  );
}

function story({ fired, resolved, silenced_until, historic, webhooks }: ShownAlert): string {
  return [
    `Raised on ${formatMoment(fired)}.`,
    historic && 'It was found in history, so it is not sent.',
    webhooks.length > 0 && `Routed to ${webhooks.join(', ')}.`,
    silenced_until && `Silenced until ${formatMoment(silenced_until)}.`,
    resolved && `Resolved on ${formatMoment(resolved)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

interface Props {
  alert: ShownAlert;
  isOpen: boolean;
  maySilence: boolean;
}

export function AlertRow({ alert, isOpen, maySilence }: Props): ReactNode {
  const { kind, state, severity, cause, owners, grouped, affected } = alert;
  const look = state === 'firing' ? severity : state;
  const [Icon, colour] = LOOKS[look];
  const [label, href] = onward(alert);
  const head = useRef<HTMLElement>(null);
  const facts = [
    ALERT_TITLES[kind],
    grouped.total > 1 && `${formatCount(grouped.total)} grouped`,
    affected.total > 0 && `${formatCount(affected.total)} affected`,
    owners.join(', '),
    alert.historic && 'From history',
  ];
  return (
    <details open={isOpen} className="group">
      <summary
        ref={head}
        className="flex list-none gap-x-3 px-3 py-2 text-xs leading-5 hover:bg-sunken max-sm:flex-wrap"
      >
        <span className={clsx('flex h-5 w-20 shrink-0 items-center gap-1.5 font-medium capitalize', colour)}>
          <Icon /> {look}
        </span>
        <span className="min-w-0 grow wrap-anywhere max-sm:order-last max-sm:w-full">
          <span className="block">
            <Prose>{alert.summary}</Prose>
          </span>
          <span className="text-muted">{facts.filter(Boolean).join(' · ')}</span>
        </span>
        <span className="ml-auto flex h-5 shrink-0 items-center gap-1.5 text-muted">
          <Ago time={alert.resolved ?? alert.began} />
          <ChevronRight className="group-open:rotate-90" />
        </span>
      </summary>
      <div className="space-y-3 border-t bg-sunken px-3 py-3 sm:pl-26">
        <div className="grid gap-3 empty:hidden sm:grid-cols-2">
          <Nodes title="In this alert" some={grouped} />
          <Nodes
            title={kind === 'schema_change' ? 'Critical or broken' : 'Critical, at or below it'}
            some={affected}
          />
        </div>
        <div className="flex flex-wrap items-center gap-2">
          <p className="grow text-xs leading-5 text-muted max-sm:basis-full">{story(alert)}</p>
          <Link href={href} prefetch={false} className="control">
            {label}
          </Link>
          {maySilence && state !== 'resolved' && (
            <SilenceDialog
              name={cause?.name ?? '*'}
              kind={kind}
              returnTo={head}
              trigger={
                <button className="control">
                  <BellOff className="text-muted" /> Silence
                </button>
              }
            />
          )}
        </div>
      </div>
    </details>
  );
}
