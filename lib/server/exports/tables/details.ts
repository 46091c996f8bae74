import type { DatasetDetails, ProcessDetails } from '@/lib/answers/shapes/details';
import type { Part } from '@/lib/answers/shapes/english';
import { foldCase } from '@/lib/model/names';
import type { Cells, Table } from '@/lib/server/exports/tabular';

const tableOfRows = (columns: string[], rows: Cells[]): Table => ({ columns, pages: [rows] });

/** The part of a dataset's details that was asked for. */
export function datasetTable(details: DatasetDetails, part: Part | null): Table {
  const { root, owner } = details;
  if (part === 'owner') return tableOfRows(['dataset', 'owner'], [{ dataset: root.dataset, owner }]);
  if (part === 'writers' || part === 'readers') {
    const rows = details[part].map(({ process, last_seen, by }) => ({ ...process, last_seen, by }));
    return tableOfRows(['label', 'kind', 'name', 'last_seen', 'by'], rows);
  }
  const columns = details.columns.filter(
    ({ column }) => foldCase(column) === foldCase(root.column ?? column),
  );
  if (part === 'tags') {
    const tagged = [...(root.column === null ? [{ column: null, tags: details.tags }] : []), ...columns];
    const rows = tagged.flatMap(({ column, tags }) =>
      tags.map(({ name, value }) => ({ column, tag: name, value })),
    );
    return tableOfRows(['column', 'tag', 'value'], rows);
  }
  return tableOfRows(
    ['column', 'type', 'comment'],
    columns.map(({ column, type, comment }) => ({ column, type, comment })),
  );
}

export function processTable(details: ProcessDetails, part: Part | null): Table {
  if (part === 'owner')
    return tableOfRows(['name', 'owner'], [{ name: details.process.name, owner: details.owner }]);
  if (part === 'runs') {
    const rows = details.runs.map(({ id, state, started, ended }) => ({ run: id, state, started, ended }));
    return tableOfRows(['run', 'state', 'started', 'ended'], rows);
  }
  const verbs = part === 'reads' || part === 'writes' ? [part] : (['reads', 'writes'] as const);
  const rows = verbs.flatMap((does) =>
    details[does].map(({ name, kind }) => ({ does, dataset: name, kind })),
  );
  return tableOfRows(['does', 'dataset', 'kind'], rows);
}
