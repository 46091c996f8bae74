import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Note } from '@/components/operations/sync/parts';
import { EdgeRows } from '@/components/systems/edge-rows';
import { Badge } from '@/components/ui/badge';
import { NodeSummary } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import { counted, formatCount } from '@/lib/model/wording';
import { FileReport } from './file-report';

const ROW = 'flex items-center gap-2.5 px-3 py-1.5';

function Unlisted({ listed, total }: { listed: number; total: number }): ReactNode {
  return total > listed && <Note>A sample: {formatCount(total - listed)} more are not listed.</Note>;
}

function Replaced({ preview: { replaces, gone, total, has_runs } }: { preview: ImportPreview }): ReactNode {
  return (
    <>
      <Section title="Replaces" count={total.replaced}>
        <Rows
          items={replaces}
          first={5}
          empty="No earlier version of these files, jobs or reports is stored."
        >
          {({ by, edges, ending, ...node }) => (
            <div className={ROW}>
              <NodeSummary node={{ ...node, place: by === null ? undefined : `imported by ${by}` }}>
                {ending > 0 && <TriangleAlert className="text-warn" />}
                {ending > 0
                  ? `${formatCount(ending)} of ${counted(edges, 'edge')} would end`
                  : `Keeps its ${counted(edges, 'edge')}`}
              </NodeSummary>
            </div>
          )}
        </Rows>
        <Unlisted listed={replaces.length} total={total.replaced} />
        {has_runs && (
          <Note>A run that overwrites a table ends its earlier edges too. Those are not counted here.</Note>
        )}
      </Section>
      {gone.length > 0 && (
        <Section title="Would be taken as gone" count={total.gone}>
          <Rows items={gone} first={5} empty="">
            {(name) => <p className="px-3 py-1.5 font-mono text-xs wrap-anywhere">{name}</p>}
          </Rows>
          <Note>The files drop these tables, or list their catalog without them.</Note>
        </Section>
      )}
    </>
  );
}

export function Preview({ preview }: { preview: ImportPreview }): ReactNode {
  const { systems, datasets, edges, total } = preview;
  return (
    <>
      <Replaced preview={preview} />
      <FileReport report={preview} />
      <div className="grid items-start gap-5 lg:grid-cols-[2fr_3fr]">
        <Section title="Systems" count={systems.length}>
          <Rows items={systems} first={8} empty="The files name nothing.">
            {({ system, datasets: own, jobs, consumers }) => (
              <p className="flex flex-wrap justify-between gap-x-4 px-3 py-2 text-xs">
                <span className="font-medium wrap-anywhere">{system}</span>
                <span className="text-muted">
                  {[
                    own && counted(own, 'dataset'),
                    jobs && counted(jobs, 'job'),
                    consumers && counted(consumers, 'consumer'),
                  ]
                    .filter(Boolean)
                    .join(', ')}
                </span>
              </p>
            )}
          </Rows>
        </Section>
        <Section title="Datasets" count={total.datasets}>
          <Rows items={datasets} first={8} empty="The files name none.">
            {({ meets, aliases, ...node }) => (
              <>
                <div className={ROW}>
                  <NodeSummary node={node}>
                    <Badge tone={meets === null ? 'plain' : 'accent'}>
                      {meets === null ? 'New' : 'Known'}
                    </Badge>
                  </NodeSummary>
                </div>
                <p className="pr-3 pb-1.5 pl-9 text-2xs wrap-anywhere text-muted empty:hidden">
                  {meets !== null && meets !== node.name && `Meets ${meets}. `}
                  {aliases.length > 0 && `Also called ${aliases.join(', ')}.`}
                </p>
              </>
            )}
          </Rows>
          <Unlisted listed={datasets.length} total={total.datasets} />
        </Section>
      </div>
      <Section title="Edges" count={total.edges}>
        <EdgeRows edges={edges} empty="The files give none." />
        <Unlisted listed={edges.length} total={total.edges} />
      </Section>
    </>
  );
}
