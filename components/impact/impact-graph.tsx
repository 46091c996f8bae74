import clsx from 'clsx';
import { Zap } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Canvas } from '@/components/graph/canvas';
import type { Drawing } from '@/components/graph/drawing';
import { BOX_WIDTH } from '@/components/graph/plan';
import { useDrawing } from '@/components/graph/use-drawing';
import { Failure } from '@/components/states/failure';
import { ExportPicture } from '@/components/ui/export-picture';
import { PANEL_WIDTH } from '@/components/view/panel-width';
import type { Impact } from '@/lib/answers/shapes/impact';
import { roleOf, type Severity } from '@/lib/model/kinds';
import { formatCount } from '@/lib/model/wording';
import type { Hit } from './hits';
import { pictureOf } from './impact-picture';
import { SEVERITY, SeverityLabel } from './severity';
import type { ImpactView } from './use-impact-view';

interface MarkProps {
  card: Drawing['cards'][number];
  /** Undefined on a root. */
  severity: Severity | undefined;
}

/** An outline and a word on a card. */
function Mark({ card, severity }: MarkProps): ReactNode {
  return (
    <div
      data-mark={card.name}
      style={{ left: card.x - 1, top: card.y - 1, width: BOX_WIDTH + 2, height: card.height + 2 }}
      className={clsx(
        'pointer-events-none absolute rounded-[9px] border border-current far:border-4',
        severity ? SEVERITY[severity].colour : 'text-accent',
        severity === 'possible' && 'border-dashed',
      )}
    >
      <span className="absolute -top-3 right-2 flex h-4.5 origin-right items-center gap-1 rounded-full border border-current bg-raised px-1.5 text-2xs font-medium whitespace-nowrap far:scale-200">
        {severity ? (
          <SeverityLabel severity={severity} />
        ) : (
          <>
            <Zap className="size-3" /> Starts here
          </>
        )}
      </span>
    </div>
  );
}

interface Props {
  view: ImpactView;
  impact: Impact;
  hit: Hit | undefined;
}

export function ImpactGraph({ view, impact, hit }: Props): ReactNode {
  const { picture, severities } = useMemo(() => pictureOf(impact, hit), [impact, hit]);
  const { drawing, error, retry } = useDrawing(picture);
  const selection = useMemo(() => (view.selected === null ? null : { name: view.selected }), [view.selected]);
  const isRoot = (name: string): boolean => impact.roots.some(({ dataset }) => dataset === name);
  const drawn = picture.cards.filter(
    ({ name, kind }) => roleOf(kind) !== 'process' && severities.has(name),
  ).length;
  const all = impact.total.datasets + impact.total.consumers;
  return (
    <section aria-label="Graph" className="relative flex min-w-0 flex-1 bg-sunken">
      {error && <Failure error={error} retry={retry} />}
      {drawing && !error && (
        <Canvas
          drawing={drawing}
          selection={selection}
          covered={selection ? PANEL_WIDTH : 0}
          onSelect={view.select}
          onTrace={(name) => view.select({ name })}
          onOpen={(name) => view.select({ name })}
          overlay={drawing.cards.map((card) => (
            <Mark
              key={card.name}
              card={card}
              severity={isRoot(card.name) ? undefined : severities.get(card.name)}
            />
          ))}
        >
          <ExportPicture name={`impact of ${impact.roots[0].label}`} />
          {drawn < all && (
            <p
              role="note"
              title="Datasets and consumers. The lists have them all."
              className="flex min-h-7.5 items-center rounded-md border bg-raised px-2.5 text-2xs text-muted"
            >
              {formatCount(drawn)} of {formatCount(all)} drawn
            </p>
          )}
        </Canvas>
      )}
    </section>
  );
}
