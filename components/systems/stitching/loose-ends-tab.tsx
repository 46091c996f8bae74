import { Unplug } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { Choice } from '@/components/ui/choice';
import { Name } from '@/components/ui/name';
import { described } from '@/components/ui/node-row';
import { Prose } from '@/components/ui/prose';
import { SystemBadge } from '@/components/ui/system-badge';
import {
  END_KINDS,
  type EndKind,
  type LooseEnd,
  type LooseEnds,
  MAX_WEIGHT,
} from '@/lib/answers/shapes/stitching';
import { withoutScheme } from '@/lib/model/systems';
import { counted, formatCount } from '@/lib/model/wording';
import { DismissAction, MergeAction } from './actions';
import { DatasetLink, Suggestion } from './match-parts';
import { PagedSection, usePaging } from './paged-section';

const KIND_LABELS: Record<EndKind, string> = {
  unfed: 'Fed by nothing',
  unread: 'Read by nothing',
  parameter: 'Unresolved parameter',
  cut_off: 'No path to Unity Catalog',
  expected: 'True sources and sinks',
};

const PARAMETERS = { system: parseAsString, kind: parseAsStringLiteral(END_KINDS) };

function EndRow({ end, onDone }: { end: LooseEnd; onDone: () => void }): ReactNode {
  const { kind, name, node_kind, weight, matches } = end;
  return (
    <li className="space-y-2 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        {node_kind === null ? (
          <div className="flex w-full items-center gap-2.5 text-xs font-medium md:w-52">
            <Unplug className="text-muted" /> <SystemBadge name={name} />{' '}
            <Name whole={name}>{withoutScheme(name) || name}</Name>
          </div>
        ) : (
          <DatasetLink node={described({ dataset: name, column: null, kind: node_kind })} />
        )}
        <div className="min-w-0 flex-1 basis-56 text-xs leading-5">
          <p>
            <Prose>{end.finding}</Prose>{' '}
            <span
              title="Datasets and reports upstream or downstream of it"
              className="whitespace-nowrap text-muted tabular-nums"
            >
              {formatCount(weight)}
              {weight === MAX_WEIGHT && '+'} {weight === 1 ? 'hangs' : 'hang'} on it.
            </span>
          </p>
          <p className="text-muted">
            <Prose>{end.next_step}</Prose>
          </p>
        </div>
        <div className="flex justify-end gap-2 empty:hidden">
          {kind !== 'cut_off' && <MergeAction name={name} onDone={onDone} />}
          {kind !== 'cut_off' && kind !== 'expected' && <DismissAction name={name} onDone={onDone} />}
        </div>
      </div>
      {matches.map((match) => (
        <div
          key={match.dataset.name}
          className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-md bg-sunken px-3 py-2 md:ml-6"
        >
          <span className="text-xs text-muted">May be</span>
          <Suggestion match={match} onDone={onDone} />
        </div>
      ))}
    </li>
  );
}

interface SystemsProps {
  systems: LooseEnds['systems'];
  chosen: string | null;
  onChoose: (system: string | null) => void;
}

function Systems({ systems, chosen, onChoose }: SystemsProps): ReactNode {
  return (
    <div
      role="group"
      aria-label="Systems"
      className="grid grid-cols-[repeat(auto-fill,minmax(10rem,1fr))] gap-2 empty:hidden"
    >
      {systems.map(({ system, datasets, gaps }) => (
        <button
          key={system}
          aria-pressed={system === chosen}
          onClick={() => onChoose(system === chosen ? null : system)}
          className="rounded-lg border bg-raised px-3 py-2 text-left shadow-card hover:bg-hover aria-pressed:border-accent aria-pressed:bg-accent-soft"
        >
          <span className="block truncate font-medium">{system}</span>
          <span className="block text-xs tabular-nums">
            {gaps === 0 ? 'No loose end' : counted(gaps, 'loose end')}
          </span>
          <span className="block text-xs text-muted tabular-nums">{counted(datasets, 'dataset')}</span>
        </button>
      ))}
    </div>
  );
}

export function LooseEndsTab(): ReactNode {
  const paging = usePaging();
  const [{ system, kind }, set] = useQueryStates(PARAMETERS, { history: 'push' });
  function choose(state: Parameters<typeof set>[0]): void {
    void set(state);
    paging.turn(null);
  }
  return (
    <TabBody>
      <Awaited answer={useAnswer('loose-ends', { ...paging.input, system, kind }, { keepLast: true })}>
        {(answer) => (
          <>
            <AnswerHead answer={answer} />
            <Systems systems={answer.systems} chosen={system} onChoose={(to) => choose({ system: to })} />
            <div className="flex flex-wrap gap-2">
              {paging.filterInput}
              <Choice<EndKind | 'all'>
                of="Kind"
                value={kind ?? 'all'}
                choices={[
                  ['all', 'All loose ends'],
                  ...END_KINDS.map(
                    (each) => [each, `${KIND_LABELS[each]} (${formatCount(answer.total[each])})`] as const,
                  ),
                ]}
                onChange={(to) => choose({ kind: to === 'all' ? null : to })}
              />
            </div>
            <PagedSection
              title={`${kind ? KIND_LABELS[kind] : 'Loose ends'}${system ? ` in ${system}` : ''}`}
              total={answer.matched}
              paging={paging}
              empty="None among the datasets that have been imported and that you may see."
            >
              {(onDone) =>
                answer.ends.map((end) => <EndRow key={`${end.kind} ${end.name}`} end={end} onDone={onDone} />)
              }
            </PagedSection>
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
