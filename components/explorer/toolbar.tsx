import { Check, ChevronDown, Funnel, Minus } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { OverlayToggle } from '@/components/marks/overlay-toggle';
import { GoneBadge } from '@/components/ui/badge';
import { KindIcon } from '@/components/ui/kind';
import { Menu, MenuChoices } from '@/components/ui/menu';
import { Label, Name } from '@/components/ui/name';
import { QuestionLinks } from '@/components/ui/question-links';
import { ShareMenu } from '@/components/ui/share-menu';
import { CompareControl, TimeControl } from '@/components/ui/time-control';
import type { View } from '@/components/view/use-view';
import type { Shared } from '@/components/wording/ticket';
import { formatMoment } from '@/components/wording/times';
import type { Root } from '@/lib/answers/shapes/trace';
import { detailsHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import { ColumnPicker } from './column-picker';

const DIRECTIONS = [
  ['up', 'Upstream'],
  ['both', 'Both'],
  ['down', 'Downstream'],
] as const;

const hops = (depth: number | null): string => (depth === null ? 'All hops' : counted(depth, 'hop'));
const DEPTHS = [null, 1, 2, 3, 5, 10].map((depth) => [String(depth ?? ''), hops(depth)] as const);

interface Props {
  view: View;
  root: Root | undefined;
  answer: Shared | undefined;
}

export function Toolbar({ view, root, answer }: Props): ReactNode {
  const isConsumer = root && roleOf(root.kind) === 'consumer';
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2">
      <div className="flex h-7 min-w-0 grow basis-72 items-center gap-2">
        {root ? (
          <Heading root={root} view={view} />
        ) : (
          <h1 className="min-w-0 text-muted">
            <Name>{view.node}</Name>
          </h1>
        )}
      </div>
      {root && <QuestionLinks node={{ name: root.name, kind: root.kind }} at={view.at} />}
      {/* Where one row is too narrow, the questions stay with the name and the controls go below. */}
      <div className="flex flex-wrap items-center gap-2">
        {!isConsumer && (
          <div
            role="radiogroup"
            aria-label="Direction"
            className="flex h-7 rounded-md bg-hover p-0.5 text-xs font-medium"
          >
            {DIRECTIONS.map(([direction, label]) => (
              <label
                key={direction}
                className="relative flex items-center rounded px-2.5 text-muted hover:text-ink has-checked:bg-raised has-checked:text-ink has-checked:shadow-card has-checked:ring-1 has-checked:ring-line-strong"
              >
                <input
                  type="radio"
                  name="direction"
                  className="absolute inset-0 cursor-pointer appearance-none rounded"
                  checked={view.direction === direction}
                  onChange={() => view.change({ direction, open: null, list: null, page: null })}
                />
                {label}
              </label>
            ))}
          </div>
        )}
        <Menu
          trigger={
            <button className="control pr-1.5">
              {hops(view.depth)} <ChevronDown className="text-muted" />
            </button>
          }
        >
          <MenuChoices
            value={String(view.depth ?? '')}
            choices={DEPTHS}
            onChange={(depth) => view.change({ depth: depth ? Number(depth) : null, page: null })}
          />
        </Menu>
        {root && root.column !== null && view.since === null && <UsesToggle view={view} answer={answer} />}
        {root && <OverlayToggle name={root.name} />}
        <CompareControl
          at={view.at}
          since={view.since}
          onChange={(since) => view.change({ since, page: null })}
        />
        <TimeControl at={view.at} onChange={(at) => view.change({ at, page: null })} />
        <ShareMenu
          subject={view.since ? `Changes since ${formatMoment(view.since)},` : 'Lineage'}
          answer={answer}
        />
      </div>
    </div>
  );
}

/** Until it is pressed, the uses downstream are drawn and those upstream are not. */
function UsesToggle({ view, answer }: Omit<Props, 'root'>): ReactNode {
  const isMixed = view.uses === null && answer?.gaps.some(({ kind }) => kind === 'indirect_use');
  const unpressed = isMixed ? <Minus className="text-accent" /> : <Funnel className="text-muted" />;
  return (
    <button
      className="control aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
      aria-pressed={isMixed ? 'mixed' : view.uses === true}
      title={
        isMixed
          ? 'Those downstream are drawn. Press to show and list them all.'
          : 'Show the columns that decide rows, as dashed lines'
      }
      onClick={() => view.change({ uses: !view.uses, list: view.uses ? null : 'uses' })}
    >
      {view.uses ? <Check /> : unpressed} Joins and filters
    </button>
  );
}

function Heading({ root, view }: { root: Root; view: View }): ReactNode {
  const isDataset = roleOf(root.kind) === 'dataset';
  const label = isDataset ? root.dataset : root.label;
  return (
    <>
      <KindIcon kind={root.kind} />
      <h1 className="min-w-0 font-semibold">
        <Link
          href={detailsHref({ name: root.dataset, kind: root.kind }, view.at)}
          prefetch={false}
          aria-label={label}
          className="hover:text-accent"
        >
          <Label kind={root.kind}>{label}</Label>
        </Link>
      </h1>
      {root.gone && <GoneBadge />}
      {isDataset && <ColumnPicker root={root} view={view} />}
    </>
  );
}
