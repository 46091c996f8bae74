import type { ReactNode } from 'react';
import { lineageHref } from '@/lib/model/addresses';
import { NodeRow } from '@/components/ui/node-row';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import type { ImportReport } from '@/lib/model/import-report';
import { FileReport } from './file-report';

export function Imported({ report, preview }: { report: ImportReport; preview: ImportPreview }): ReactNode {
  return (
    <>
      {report.warning && <p className="text-xs leading-5 text-muted">{report.warning}</p>}
      <Section title="Open in the graph">
        <Rows items={preview.datasets} first={8} empty="The files name no dataset.">
          {(node) => <NodeRow node={node} href={lineageHref(node)} />}
        </Rows>
      </Section>
      <FileReport report={report} />
    </>
  );
}
