import { CalendarClock, CalendarX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ClassChips } from '@/components/marks/personal-marks';
import { Badge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { Name } from '@/components/ui/name';
import { formatMoment } from '@/components/wording/times';
import {
  STANDINGS,
  type ShownException,
  type ShownPlaces,
  type ShownPolicy,
} from '@/lib/answers/shapes/policies';
import { StandingMark } from './standing';

function Places({ title, where }: { title: string; where: ShownPlaces | null }): ReactNode {
  if (!where) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd className="flex flex-wrap items-center gap-1">
        {where.places.map((place) => (
          <Badge key={place} title={place}>
            <span className="font-mono">{place}</span>
          </Badge>
        ))}
        {where.kinds.map((kind) => (
          <Badge key={kind}>
            Any {kind === 'genie_space' ? kindLabel(kind) : kindLabel(kind).toLowerCase()}
          </Badge>
        ))}
        {where.others && (
          <span className="text-muted">
            {where.places.length + where.kinds.length > 0 ? 'and places' : 'Places'} that you may not see
          </span>
        )}
      </dd>
    </>
  );
}

export function ExceptionNote({ exception }: { exception: ShownException }): ReactNode {
  const { place, reason, expires, expired } = exception;
  return (
    <div className="flex gap-2 text-xs leading-5">
      {expired ? (
        <CalendarX className="mt-0.75 text-warn" />
      ) : (
        <CalendarClock className="mt-0.75 text-muted" />
      )}
      <div className="min-w-0 flex-1">
        <Name>{place}</Name>
        <p className="wrap-anywhere text-muted">
          <span className={expired ? 'font-medium text-warn' : undefined}>
            {expired ? 'Exception expired' : 'Excepted until'}{' '}
            {formatMoment(expires).replace(', 00:00 UTC', '')}.
          </span>{' '}
          {reason}
        </p>
      </div>
    </div>
  );
}

interface Props {
  policy: ShownPolicy;
  isChosen: boolean;
  onChoose: () => void;
}

export function PolicyCard({ policy, isChosen, onChoose }: Props): ReactNode {
  const { name, description, classes, other_classes, raw_only, allowed, forbidden, exceptions, total } =
    policy;
  const standings = STANDINGS.filter((standing) => total[standing] > 0);
  return (
    <li className="min-w-0 overflow-hidden rounded-lg border bg-raised shadow-card has-aria-pressed:border-accent">
      <h2>
        <button
          aria-pressed={isChosen}
          title="List only its findings"
          onClick={onChoose}
          className="flex w-full flex-wrap items-center gap-1.5 border-b px-3 py-2 text-left -outline-offset-2 hover:bg-sunken aria-pressed:text-accent"
        >
          <span className="mr-auto min-w-0 truncate font-semibold">{name}</span>
          {standings.map((standing) => (
            <StandingMark key={standing} standing={standing} count={total[standing]} />
          ))}
          {standings.length === 0 && <span className="text-xs text-muted">None found</span>}
        </button>
      </h2>
      <div className="space-y-2.5 p-3 text-xs">
        {description && <p className="wrap-anywhere">{description}</p>}
        <dl className="grid grid-cols-[6rem_minmax(0,1fr)] items-baseline gap-y-1.5 [&>dt]:text-muted">
          <dt>Data</dt>
          <dd className="flex flex-wrap items-center gap-x-1.5">
            {classes.length > 0 && <ClassChips classes={classes} />}
            <span>
              {other_classes ? 'Classes that you may not see, ' : classes.length === 0 && 'Any class, '}
              {raw_only ? 'raw only' : 'raw or protected'}
            </span>
          </dd>
          <Places title="Forbidden in" where={forbidden} />
          <Places title={forbidden ? 'But allowed in' : 'Allowed only in'} where={allowed} />
        </dl>
        {exceptions.length > 0 && (
          <ul
            aria-label={`Exceptions to ${name}`}
            tabIndex={exceptions.length > 3 ? 0 : undefined}
            className="space-y-2 border-t pt-2.5 [&[tabindex]]:max-h-44 [&[tabindex]]:overflow-y-auto"
          >
            {exceptions.map((exception, place) => (
              <li key={place}>
                <ExceptionNote exception={exception} />
              </li>
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}
