import type { PiiStream } from '@/lib/answers/personal/pii';
import type { PersonalConsumer, PersonalFinding } from '@/lib/answers/shapes/personal';
import { formatName } from '@/lib/model/names';
import type { ExportFormat } from './export-format';
import { asMarkdown, reportHead } from './markdown';
import { asCsv, asJsonWith, type Cells, type Table } from './tabular';

function cellsOf(row: PersonalFinding | PersonalConsumer): Cells {
  const isConsumer = 'name' in row;
  return {
    dataset: isConsumer ? row.name : row.dataset,
    column: isConsumer ? null : row.column,
    status: row.status,
    classes: row.classes.join(', '),
    raw: row.raw.join(', '),
    kind: row.kind,
    label: isConsumer ? row.label : null,
    owner: row.owner,
    path: row.path.map(({ dataset, column }) => formatName(dataset, column)).join(' → '),
  };
}

/** A row for each finding, and then for each consumer, which has its name under `dataset`. */
export function piiTable({ head, pages }: PiiStream): Table {
  function* cellPages(): Iterable<Cells[]> {
    for (const rows of pages) yield rows.map(cellsOf);
    yield head.consumers.map(cellsOf);
  }
  return {
    columns: ['dataset', 'column', 'status', 'classes', 'raw', 'kind', 'label', 'owner', 'path'],
    pages: cellPages(),
  };
}

async function* asReport(stream: PiiStream): AsyncIterable<string> {
  yield reportHead(stream.head);
  yield* asMarkdown(
    { ...piiTable(stream), columns: ['dataset', 'column', 'status', 'classes', 'owner', 'path'] },
    'Findings',
  );
}

export function exportPii(stream: PiiStream, format: ExportFormat): AsyncIterable<string> {
  if (format === 'csv') return asCsv(piiTable(stream));
  return format === 'json' ? asJsonWith(stream.head, 'findings', stream.pages) : asReport(stream);
}
