import Link from 'next/link';
import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead } from '@/components/states/tab-parts';
import { Badge } from '@/components/ui/badge';
import { Choice } from '@/components/ui/choice';
import { FilterInput } from '@/components/ui/filter-input';
import { KindIcon } from '@/components/ui/kind';
import { Name } from '@/components/ui/name';
import { Pager } from '@/components/ui/pager';
import { Section } from '@/components/ui/section';
import { COVERAGE_LISTS, type CoverageAnswer } from '@/lib/answers/shapes/health';
import { missingHref } from '@/lib/model/addresses';
import { counted, formatCount } from '@/lib/model/wording';
import { ColumnNames } from './column-names';

const PAGE_SIZE = 50;

const PARAMETERS = {
  list: parseAsStringLiteral(COVERAGE_LISTS).withDefault('uncovered'),
  critical: parseAsBoolean.withDefault(false),
  page: parseAsInteger.withDefault(1),
  filter: parseAsString.withDefault(''),
};

const LISTS = [
  ['uncovered', 'Columns with no known source'],
  ['orphans', 'Orphan columns'],
] as const;

function Row({ table }: { table: CoverageAnswer['tables'][number] }): ReactNode {
  return (
    <li className="space-y-1.5 px-3 py-2 text-xs">
      <div className="flex items-center gap-2">
        <Link
          href={missingHref(table.name)}
          prefetch={false}
          aria-label={`Why does ${table.name} lack lineage?`}
          className="flex min-w-0 items-center gap-2 font-medium hover:text-accent"
        >
          <KindIcon kind={table.kind} />
          <Name>{table.name}</Name>
        </Link>
        {table.critical && <Badge tone="accent">Critical</Badge>}
        <span className="ml-auto shrink-0 text-muted tabular-nums">
          {formatCount(table.columns.length)} of {counted(table.listed, 'column')}
        </span>
      </div>
      <ColumnNames names={table.columns.map(({ column }) => column)} />
    </li>
  );
}

export function UncoveredList(): ReactNode {
  const [{ page, ...view }, set] = useQueryStates(PARAMETERS, { history: 'push' });
  const [filter] = useDebounce(view.filter.trim(), 150);
  const question = { ...view, filter: filter || null, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
  return (
    <Awaited answer={useAnswer('coverage', question, { keepLast: true })}>
      {(coverage) => (
        <>
          <AnswerHead answer={coverage} />
          <div className="flex flex-wrap items-center gap-2">
            <Choice
              of="List"
              value={view.list}
              choices={LISTS}
              onChange={(list) => set({ list, page: null })}
            />
            <label className="control cursor-pointer">
              <input
                type="checkbox"
                className="accent-accent"
                checked={view.critical}
                onChange={({ target }) => set({ critical: target.checked, page: null })}
              />
              Critical only
            </label>
            <div className="flex min-w-48 flex-1">
              <FilterInput
                label="Filter by name"
                value={view.filter}
                onChange={(text) => set({ filter: text, page: null }, { history: 'replace' })}
              />
            </div>
          </div>
          <Section title="Tables" count={coverage.matched}>
            {coverage.tables.length === 0 ? (
              <p className="p-3 text-xs text-muted">None of those that are counted passes the filters.</p>
            ) : (
              <ul className="divide-y">
                {coverage.tables.map((table) => (
                  <Row key={table.name} table={table} />
                ))}
              </ul>
            )}
            <Pager
              page={page}
              size={PAGE_SIZE}
              total={coverage.matched}
              onChange={(to) => set({ page: to })}
            />
          </Section>
        </>
      )}
    </Awaited>
  );
}
