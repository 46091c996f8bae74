import type { ViolationsStream } from '@/lib/answers/policies/violations';
import { formatName } from '@/lib/model/names';
import type { ExportFormat } from './export-format';
import { asMarkdown, reportHead } from './markdown';
import { asCsv, asJsonWith, type Cells, type Table } from './tabular';

export const BRIEF_COLUMNS = ['standing', 'policy', 'dataset', 'column', 'classes'];

export function violationsTable(pages: ViolationsStream['pages']): Table {
  function* cellPages(): Iterable<Cells[]> {
    for (const rows of pages)
      yield rows.map(({ classes, path, exception, ...cells }) => ({
        ...cells,
        classes: classes.join(', '),
        exception_expires: exception?.expires ?? null,
        path: path.map(({ dataset, column }) => formatName(dataset, column)).join(' → '),
      }));
  }
  const columns = [...BRIEF_COLUMNS, 'status', 'kind', 'owner', 'exception_expires', 'path'];
  return { columns, pages: cellPages() };
}

export async function* exportViolations(
  { head, pages }: ViolationsStream,
  format: ExportFormat,
): AsyncIterable<string> {
  if (format === 'json') return yield* asJsonWith(head, 'violations', pages);
  if (format === 'csv') return yield* asCsv(violationsTable(pages));
  yield reportHead(head);
  yield* asMarkdown(
    { ...violationsTable(pages), columns: [...BRIEF_COLUMNS, 'owner', 'path'] },
    'Violations',
  );
}
