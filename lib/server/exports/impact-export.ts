import type { ImpactStream } from '@/lib/answers/impact/impact';
import type { Affected, AffectedActor } from '@/lib/answers/shapes/impact';
import type { ExportFormat } from './export-format';
import { asMarkdown, reportHead } from './markdown';
import { asCsv, asJsonWith, type Cells, type Table } from './tabular';

function cellsOf(hit: Affected | AffectedActor): Cells {
  const { severity, kind, from, via, depth, owner, recent_reads } = hit;
  const isActor = 'name' in hit;
  return {
    dataset: isActor ? hit.name : hit.dataset,
    column: isActor ? null : hit.column,
    label: isActor ? hit.label : null,
    severity,
    kind,
    from_dataset: from.dataset,
    from_column: from.column,
    via,
    depth,
    owner,
    recent_reads,
    metrics: (isActor && hit.metrics?.join(', ')) || null,
  };
}

async function* cellPages(pages: ImpactStream['pages'], ...after: AffectedActor[][]): AsyncIterable<Cells[]> {
  for await (const rows of pages) yield rows.map(cellsOf);
  for (const actors of after) yield actors.map(cellsOf);
}

const FROM = ['from_dataset', 'from_column', 'via'];

/** A row for each hit, with the step that it came from. A process or consumer has its name under `dataset`. */
export function impactTable({ head, pages }: ImpactStream): Table {
  return {
    columns: [
      'dataset',
      'column',
      'severity',
      ...FROM,
      'depth',
      'kind',
      'label',
      'owner',
      'recent_reads',
      'metrics',
    ],
    pages: cellPages(pages, head.processes, head.consumers),
  };
}

async function* asReport({ head, pages }: ImpactStream): AsyncIterable<string> {
  yield reportHead(head);
  const owners = head.owners.map(({ owner, severity, datasets, processes, consumers }) => ({
    owner,
    severity,
    datasets,
    processes,
    consumers,
  }));
  yield* asMarkdown(
    { columns: ['owner', 'severity', 'datasets', 'processes', 'consumers'], pages: [owners] },
    'Whom to tell',
  );
  yield* asMarkdown(
    {
      columns: ['label', 'kind', 'severity', 'owner', ...FROM, 'metrics'],
      pages: [head.consumers.map(cellsOf), head.processes.map(cellsOf)],
    },
    'Dashboards and jobs',
  );
  yield* asMarkdown(
    { columns: ['dataset', 'column', 'severity', 'owner', ...FROM], pages: cellPages(pages) },
    'Datasets and columns',
  );
}

/** The text of an impact, a piece at a time. */
export function exportImpact(stream: ImpactStream, format: ExportFormat): AsyncIterable<string> {
  if (format === 'csv') return asCsv(impactTable(stream));
  return format === 'json' ? asJsonWith(stream.head, 'affected', stream.pages) : asReport(stream);
}
