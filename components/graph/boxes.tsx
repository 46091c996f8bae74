import clsx from 'clsx';
import { Boxes, Fingerprint, LayoutDashboard, Lock, Plus } from 'lucide-react';
import type { ButtonHTMLAttributes, ReactNode } from 'react';
import { markInWords, OverlayMark } from '@/components/marks/overlay-mark';
import { useMark } from '@/components/marks/use-mark';
import { Marks } from '@/components/quality/marks';
import { useBadge } from '@/components/quality/use-badge';
import { badgeInWords } from '@/components/quality/wording';
import { GoneBadge } from '@/components/ui/badge';
import { hiddenLabel, KindIcon, kindLabel } from '@/components/ui/kind';
import { Label, Name } from '@/components/ui/name';
import { HiddenSummary, spokenName, Whereabouts } from '@/components/ui/node-row';
import { STATUS_LOOKS } from '@/components/ui/status-badge';
import { HIDDEN_PLACE, isHidden } from '@/components/wording/hidden';
import { type Status, TROUBLED } from '@/lib/answers/shapes/quality';
import { formatName, placeOf } from '@/lib/model/names';
import { counted, formatCount } from '@/lib/model/wording';
import type { Drawing } from './drawing';
import { BOX_WIDTH, hasRestRow, HEADER_HEIGHT, ROW_HEIGHT } from './plan';

/** What makes a button the spot of that name. */
export type SpotProps = (name: string) => ButtonHTMLAttributes<HTMLButtonElement>;

const GROUP_TITLE_LETTERS = 23;

const BOX = 'absolute rounded-lg bg-raised far:ring-3 transition-opacity starting:opacity-0';
const SPOT = 'flex w-full items-center gap-2 px-2.5 text-left hover:bg-hover aria-pressed:bg-accent-soft';
const TITLE = 'text-xs leading-4.5 font-semibold';

/** Covers a box from afar, where its own text would be too small to read. */
function FarLabel({
  children,
  status,
  isPersonal,
}: {
  children: string;
  status?: Status;
  isPersonal?: boolean;
}): ReactNode {
  const looks = TROUBLED.some((each) => each === status) && status && STATUS_LOOKS[status];
  return (
    <div
      aria-hidden
      data-far-label
      className="pointer-events-none absolute inset-0 hidden place-items-center rounded-lg bg-raised px-2 far:grid"
    >
      <span className="line-clamp-2 text-center font-mono text-[22px] leading-5.75 font-semibold tracking-tighter wrap-anywhere">
        {looks && <looks.Icon className={clsx('mr-1.5 inline size-5.5! align-[-3px]', looks.text)} />}
        {isPersonal && <Fingerprint className="mr-1.5 inline size-5.5! align-[-3px] text-personal" />}
        {children}
      </span>
    </div>
  );
}

function ColumnSpot({ column, children, ...props }: { column: string } & ReturnType<SpotProps>): ReactNode {
  const personal = useMark(column).data;
  return (
    <button aria-description={markInWords(personal)} {...props}>
      {children}
      <OverlayMark mark={personal} withClass />
    </button>
  );
}

interface CardProps {
  card: Drawing['cards'][number];
  root: Drawing['root'];
  /** The spots on the highlighted path. */
  lit: Set<string>;
  spotProps: SpotProps;
}

export function CardBox({ card, root, lit, spotProps }: CardProps): ReactNode {
  const isRoot = card.name === root.dataset;
  const hidden = isHidden(card.name);
  const badge = useBadge(card.gone ? undefined : card.name);
  const personal = useMark(card.name).data;
  const atRest = hidden
    ? 'outline-1 outline-wire outline-dashed far:ring-line-strong'
    : 'ring-1 ring-line-strong';
  return (
    <div
      role="group"
      aria-label={spokenName(card)}
      style={{ left: card.x, top: card.y, width: BOX_WIDTH, height: card.height }}
      className={clsx(
        BOX,
        'overflow-hidden shadow-card',
        isRoot ? 'ring-2 ring-accent' : lit.has(card.name) ? 'ring-1 ring-accent' : atRest,
      )}
    >
      <button
        {...spotProps(card.name)}
        aria-label={`${hidden ? '' : `${kindLabel(card.kind)} `}${card.label}${card.gone ? ', gone' : ''}`}
        aria-description={markInWords(personal, badgeInWords(badge))}
        style={{ height: HEADER_HEIGHT }}
        className={clsx(SPOT, 'rounded-lg', card.columns.length > 0 && 'rounded-b-none')}
      >
        {hidden ? (
          <HiddenSummary kind={card.kind} />
        ) : (
          <>
            {' '}
            <KindIcon kind={card.kind} className={clsx('size-4', isRoot ? 'text-accent' : 'text-muted')} />
            <span className="min-w-0 flex-1">
              <span className="flex h-4.5 items-center gap-1.5">
                <Label kind={card.kind} whole={card.name} className={clsx(TITLE, 'flex-1')}>
                  {card.label}
                </Label>
                <OverlayMark mark={personal} />
              </span>
              <span className="flex h-4.5 items-center gap-1.5">
                <Whereabouts node={card} />
                <Marks badge={badge} />
              </span>
            </span>
          </>
        )}
        {card.gone && <GoneBadge />}
      </button>

      {card.columns.map((column) => {
        const name = formatName(card.name, column);
        const isTraced = isRoot && column === root.column;
        return (
          <ColumnSpot
            key={column}
            column={name}
            {...spotProps(name)}
            aria-label={hidden ? hiddenLabel('column') : `Column ${column}`}
            style={{ height: ROW_HEIGHT }}
            className={clsx(
              SPOT,
              'border-t text-xs',
              (isTraced || lit.has(name)) && 'text-accent',
              hidden && !lit.has(name) && 'text-muted',
              isTraced && 'font-semibold',
            )}
          >
            <span className="mx-1.25 size-1.5 shrink-0 rounded-full bg-current opacity-45" />
            {hidden ? hiddenLabel('column') : <Name className="flex-1">{column}</Name>}
          </ColumnSpot>
        );
      })}
      {hasRestRow(card) && (
        <p
          style={{ height: ROW_HEIGHT }}
          className="flex items-center border-t bg-sunken pl-8.5 text-2xs text-muted"
        >
          {card.other_columns_reached > 0
            ? `${counted(card.other_columns_reached, 'more column')} on this path`
            : counted(card.other_columns, card.kind === 'dashboard' ? 'other metric' : 'other column')}
        </p>
      )}
      <FarLabel status={badge?.status} isPersonal={Boolean(personal)}>
        {card.label}
      </FarLabel>
    </div>
  );
}

export function GroupBox({
  group,
  spotProps,
}: {
  group: Drawing['groups'][number];
  spotProps: SpotProps;
}): ReactNode {
  const hidden = group.label === HIDDEN_PLACE;
  const label = hidden ? 'Hidden from you' : group.label;
  const Icon = hidden ? Lock : group.holds === 'datasets' ? Boxes : LayoutDashboard;
  // A long name is shown as its schema, with its catalog beneath.
  const place = placeOf(group.label);
  const isLong = group.label.length > GROUP_TITLE_LETTERS && place.system !== '';
  const members = counted(group.members, group.holds === 'datasets' ? 'dataset' : 'consumer');
  return (
    <div
      style={{ left: group.x, top: group.y, width: BOX_WIDTH, height: group.height }}
      className={clsx(BOX, 'ring-line-strong')}
    >
      <div className="absolute inset-x-2 top-2 -bottom-1.25 rounded-lg bg-raised ring-1 ring-line-strong" />
      <button
        {...spotProps(group.id)}
        aria-label={`Open ${label}, ${members}`}
        className={clsx(SPOT, 'group relative h-full rounded-lg bg-raised ring-1 ring-line-strong')}
      >
        <Icon className="size-4 text-muted" />
        <span className="min-w-0 flex-1">
          {hidden ? (
            <span className="block text-xs leading-4.5 font-medium text-muted">{label}</span>
          ) : (
            <Name whole={group.label} className={TITLE}>
              {isLong ? place.label : group.label}
            </Name>
          )}
          <span className="block truncate text-2xs text-muted">
            {members}
            {isLong ? ` in ${place.system}` : group.columns > 0 && ` · ${counted(group.columns, 'column')}`}
          </span>
        </span>
        <Plus className="text-muted group-hover:text-accent" />
      </button>
      <FarLabel>{`${label} (${formatCount(group.members)})`}</FarLabel>
    </div>
  );
}
