import {
  erasureRow,
  STATED_FIELDS,
  tagRow,
  type EvidenceName,
  type ReaderRow,
  type RecordRow,
  type SomeNames,
  type TagRow,
} from '@/lib/answers/shapes/personal-evidence';
import type { OutputOf } from '@/lib/answers/shapes/questions';
import { STATUSES } from '@/lib/model/personal';
import type { Cells, Table } from '@/lib/server/exports/tabular';

export type RowOf<Name extends EvidenceName> = OutputOf<Name>['rows'][number];

const list = (items: string[]): string => items.join('; ');
const some = ({ names, more }: SomeNames): string => list(more > 0 ? [...names, `and ${more} more`] : names);

function recordCells({
  classes,
  possible_classes,
  columns,
  sources,
  recipients,
  protection,
  ...row
}: RecordRow): Cells {
  return {
    ...row,
    classes: list(classes),
    possible_classes: list(possible_classes),
    not_stated: list(STATED_FIELDS.filter((field) => row[field] === null)),
    ...Object.fromEntries(STATUSES.map((status) => [`${status}_columns`, list(columns[status])])),
    sources: some(sources),
    recipient_systems: some(recipients.systems),
    recipient_consumers: some(recipients.consumers),
    recipient_exports: some(recipients.exports),
    protected_by_mask: list(protection.column_mask),
    protected_by_hashing: list(protection.hashed),
    protected_by_steward: list(protection.steward),
  };
}

const readerCells = ({ process, columns, classes, raw, ...row }: ReaderRow): Cells => ({
  ...row,
  process: process.name,
  label: process.label,
  kind: process.kind,
  columns: list(columns),
  classes: list(classes),
  raw: list(raw),
});

const LAYOUTS: { [Name in EvidenceName]: { columns: string[]; cells: (row: RowOf<Name>) => Cells } } = {
  'pii-record': {
    columns: [
      ...['dataset', 'kind', 'owner', 'classes', 'possible_classes', ...STATED_FIELDS, 'not_stated'],
      ...STATUSES.map((status) => `${status}_columns`),
      ...['sources', 'recipient_systems', 'recipient_consumers', 'recipient_exports'],
      ...['protected_by_mask', 'protected_by_hashing', 'protected_by_steward'],
    ],
    cells: recordCells,
  },
  'pii-erasure': { columns: Object.keys(erasureRow.shape), cells: (row) => row },
  'pii-readers': {
    columns: [
      ...['dataset', 'user', 'process', 'label', 'kind', 'certainty', 'columns', 'classes', 'raw', 'wrote'],
      ...['days', 'first', 'last'],
    ],
    cells: readerCells,
  },
  'pii-tags': {
    columns: Object.keys(tagRow.shape),
    cells: (row: TagRow) => ({ ...row, classes: list(row.classes) }),
  },
};

export function evidenceTable<Name extends EvidenceName>(name: Name, pages: Iterable<RowOf<Name>[]>): Table {
  const { columns, cells } = LAYOUTS[name];
  function* cellPages(): Iterable<Cells[]> {
    for (const rows of pages) yield rows.map(cells);
  }
  return { columns, pages: cellPages() };
}
