import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { datasetFacts } from '@/components/details/dataset-facts';
import { Users } from '@/components/details/users';
import { BriefQuality } from '@/components/quality/node-quality';
import { Awaited } from '@/components/states/awaited';
import { GoneBadge, Tags } from '@/components/ui/badge';
import { DeclareLink } from '@/components/ui/declare-link';
import { Facts } from '@/components/ui/facts';
import { described, NodeSummary, spokenName } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { detailsHref } from '@/lib/model/addresses';
import type { Direction } from '@/lib/model/kinds';
import { placeOf } from '@/lib/model/names';
import { formatCount } from '@/lib/model/wording';
import { ColumnExpression } from './column-expression';
import { OverlayFacts } from './overlay-facts';
import { type NodePanelProps, PANEL_ROW, PanelActions, PanelHead, PanelList } from './parts';

const MAX_NEIGHBOURS = 200;
const DECLARE = 'text-link inline-block px-3 py-1 text-xs';

/** A dataset, or one of its columns. */
export function DatasetPanel({ view, name }: NodePanelProps): ReactNode {
  return (
    <Awaited answer={useAnswer('dataset', { node: name, at: view.at })}>
      {(dataset) => {
        const { root } = dataset;
        const column = dataset.columns.find((candidate) => candidate.column === root.column);
        const comment = root.column === null ? dataset.comment : column?.comment;
        const columnFacts = {
          Type: column?.type && <code className="font-mono">{column.type}</code>,
          Tags: column && column.tags.length > 0 && <Tags tags={column.tags} />,
          Owner: dataset.owner,
        };
        return (
          <>
            <PanelHead
              kind={root.column === null ? root.kind : 'column'}
              name={root.dataset}
              badge={root.gone && <GoneBadge />}
            >
              <div className="font-mono wrap-anywhere">
                <h2 className="text-base font-semibold">{root.column ?? placeOf(root.dataset).label}</h2>
                <p className="text-2xs text-muted">{root.dataset}</p>
              </div>
              {comment && <p className="text-xs leading-5 wrap-anywhere">{comment}</p>}
              <PanelActions
                node={{ name: root.name, kind: root.column === null ? root.kind : 'column' }}
                at={view.at}
                onTrace={() => view.traceFrom(root.name)}
                details={detailsHref({ name: root.dataset, kind: root.kind }, view.at)}
                url={dataset.url}
              />
              <Facts facts={root.column === null ? datasetFacts(dataset) : columnFacts} />
            </PanelHead>
            <OverlayFacts name={root.name} />
            {root.column !== null && <ColumnExpression name={root.name} at={view.at} />}
            <PanelList title={root.column === null ? 'Quality' : 'Quality of its dataset'}>
              <BriefQuality node={root.dataset} at={view.at} shownGaps={dataset.gaps} />
            </PanelList>
            <Neighbours view={view} name={root.name} direction="up">
              <DeclareLink target={root.dataset} className={DECLARE}>
                Declare a source
              </DeclareLink>
            </Neighbours>
            <Neighbours view={view} name={root.name} direction="down">
              <DeclareLink source={root.dataset} className={DECLARE}>
                Declare a target
              </DeclareLink>
            </Neighbours>
            <PanelList
              title={root.column === null ? 'Written by' : 'Its dataset is written by'}
              count={dataset.total_writers}
            >
              <Users uses={dataset.writers} total={dataset.total_writers} at={view.at} className="" />
            </PanelList>
          </>
        );
      }}
    </Awaited>
  );
}

/** The edges one hop away, each of which opens its evidence. */
export function Neighbours({
  view,
  name,
  direction,
  children,
}: NodePanelProps & { direction: Direction; children?: ReactNode }): ReactNode {
  const trace = useAnswer('trace', { node: name, at: view.at, direction, depth: 1, limit: MAX_NEIGHBOURS });
  const total = trace.data && trace.data.matched + trace.data.total_consumers;
  return (
    <PanelList title={direction === 'up' ? 'Comes from' : 'Feeds'} count={total}>
      <Awaited answer={trace}>
        {({ nodes, consumers }) => {
          const neighbours = [...nodes.map(described), ...consumers];
          const unlisted = (total ?? 0) - neighbours.length;
          return (
            <>
              <Rows items={neighbours} first={6} empty="Nothing on record." className="">
                {(other) => (
                  <button
                    className={PANEL_ROW}
                    aria-label={`Evidence for the edge ${direction === 'up' ? 'from' : 'to'} ${spokenName(other)}`}
                    onClick={() =>
                      view.select(
                        direction === 'up' ? { name, from: other.name } : { name: other.name, from: name },
                      )
                    }
                  >
                    <NodeSummary node={other}>
                      <ChevronRight />
                    </NodeSummary>
                  </button>
                )}
              </Rows>
              {unlisted > 0 && (
                <p className="px-3 pb-1 text-xs text-muted">
                  Trace from here for the other {formatCount(unlisted)}.
                </p>
              )}
            </>
          );
        }}
      </Awaited>
      {children}
    </PanelList>
  );
}
