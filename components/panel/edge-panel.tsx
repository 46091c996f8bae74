import { ArrowDown, Lock, Plus, ScrollText, Spline } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { EdgeKindLabel } from '@/components/graph/wires';
import { Awaited } from '@/components/states/awaited';
import { DeclareLink } from '@/components/ui/declare-link';
import { Facts } from '@/components/ui/facts';
import { ExplainsHidden } from '@/components/ui/hidden';
import { kindLabel } from '@/components/ui/kind';
import { described, NodeSummary } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { Disagrees, Remark, SqlTexts, Treatments } from '@/components/ui/statement-parts';
import { WorkspaceLink } from '@/components/ui/workspace-link';
import type { View } from '@/components/view/use-view';
import { isHidden, readable } from '@/components/wording/hidden';
import { originsInWords } from '@/components/wording/origins';
import { formatDuration, formatMoment } from '@/components/wording/times';
import type { EvidenceItem } from '@/lib/answers/shapes/details';
import type { Root } from '@/lib/answers/shapes/trace';
import { declarationHref, detailsHref, provenanceHref } from '@/lib/model/addresses';
import { roleOf } from '@/lib/model/kinds';
import { counted } from '@/lib/model/wording';
import { PANEL_ROW, PanelList, STEPS_IN_PANEL } from './parts';

export function EdgePanel({
  view,
  source,
  target,
}: {
  view: View;
  source: string;
  target: string;
}): ReactNode {
  const end = (root: Root): ReactNode => (
    <button className={PANEL_ROW} aria-label={root.name} onClick={() => view.select({ name: root.name })}>
      <NodeSummary node={roleOf(root.kind) === 'dataset' ? described(root) : root} />
    </button>
  );
  return (
    <Awaited answer={useAnswer('evidence', { source, target, at: view.at })}>
      {(edge) => (
        <>
          <div className="px-1 pt-4 pb-2">
            <h2 className="mb-2 flex items-center gap-1.5 px-3 text-xs text-muted">
              <Spline /> Edge
            </h2>
            {end(edge.source)}
            <ArrowDown className="ml-3 text-accent" />
            {end(edge.target)}
            {edge.evidence.some(({ kind }) => kind === 'table') && (
              <DeclareLink
                source={edge.source.dataset}
                target={edge.target.dataset}
                className="control mx-3 my-1.5 px-2"
              >
                <Plus className="text-muted" /> Declare its columns
              </DeclareLink>
            )}
            {edge.target.column !== null && (
              <Link
                href={provenanceHref(edge.target.name, view.at)}
                prefetch={false}
                className="control mx-3 my-1.5 px-2"
              >
                <ScrollText className="text-muted" /> Provenance
              </Link>
            )}
          </div>
          <PanelList title="Evidence" count={edge.evidence.length}>
            <Rows items={edge.evidence} first={10} empty="No edge between these two holds at this time.">
              {(item) => <Evidence item={item} at={view.at} />}
            </Rows>
          </PanelList>
        </>
      )}
    </Awaited>
  );
}

function Evidence({ item, at }: { item: EvidenceItem; at: string | null }): ReactNode {
  const { process, run, statement, declared } = item;
  const cautions = [
    item.not_repeated && 'Its process has since written the target without this edge.',
    item.through_view && 'Seen only through a view whose own lineage is unknown.',
  ].filter(Boolean);
  return (
    <div className="space-y-2 px-3 pt-2 pb-3">
      <p className="flex flex-wrap items-center gap-1.5 text-xs font-medium">
        <EdgeKindLabel kind={item.kind} />
        <Treatments transforms={item.transforms} opaque={item.opaque} />
      </p>
      <Disagrees disagreement={item.disagreement} />
      <SqlTexts sql={item.sql} first={STEPS_IN_PANEL} />
      {cautions.map((caution, index) => (
        <Remark key={index} tone="warn">
          {caution}
        </Remark>
      ))}
      {declared?.notes.map(({ author, reason }, index) => (
        <Facts key={index} facts={{ Author: author, Reason: reason }} />
      ))}
      <Facts
        facts={{
          [kindLabel(process.kind)]: isHidden(process.name) ? (
            <ExplainsHidden>
              <button className="flex items-center gap-1.5 text-muted hover:text-ink">
                <Lock /> {process.label}
              </button>
            </ExplainsHidden>
          ) : (
            <Link
              href={declared ? declarationHref(process.name, at) : detailsHref(process, at)}
              prefetch={false}
              className="text-link"
            >
              {process.label}
            </Link>
          ),
          'Latest run': run && <WorkspaceLink url={run.url}>{run.id}</WorkspaceLink>,
          Statement: statement && (
            <WorkspaceLink url={statement.url}>
              {statement.type ?? statement.id}
              {statement.duration_ms !== null && `, ${formatDuration(statement.duration_ms)}`}
            </WorkspaceLink>
          ),
          'Run by': item.by,
          'Imported by': declared?.imported_by,
          Via: item.via.length > 0 && (
            <code className="font-mono text-2xs">{item.via.map(readable).join(', ')}</code>
          ),
          'First seen': formatMoment(item.first_seen),
          'Last seen': formatMoment(item.last_seen),
          'Seen in':
            item.origin !== 'code' &&
            !declared &&
            counted(item.observations, item.kind === 'read' ? 'day' : 'write'),
          Origin: originsInWords(item.origins),
          Learnt: formatMoment(item.learnt),
        }}
      />
    </div>
  );
}
