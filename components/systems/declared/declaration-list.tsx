import { FileText, Plus, Spline, X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useDebounce } from 'use-debounce';
import { useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead } from '@/components/states/tab-parts';
import { noteInWords } from '@/components/systems/edge-rows';
import { Ago } from '@/components/ui/ago';
import { Badge } from '@/components/ui/badge';
import { DeclareLink } from '@/components/ui/declare-link';
import { FilterInput } from '@/components/ui/filter-input';
import { Pager } from '@/components/ui/pager';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { DeclarationRow } from '@/lib/answers/shapes/declared';
import { declarationHref } from '@/lib/model/addresses';
import { counted } from '@/lib/model/wording';
import { useDeclaredView } from './use-declared-view';

const PAGE_SIZE = 50;

const NONE =
  'Nothing is declared. A declaration adds what no system records: a Kafka topic or SaaS source that feeds a table, the columns that pass through a UDF, or the features of a model.';

function Row({ row, at }: { row: DeclarationRow; at: string | null }): ReactNode {
  const { source, target, from, changed_by } = row;
  const Icon = from === 'file' ? FileText : Spline;
  const author = row.authors.join(', ') || changed_by;
  return (
    <Link
      href={declarationHref(row.name, at)}
      prefetch={false}
      className="flex gap-2.5 px-3 py-2 text-xs leading-5 hover:bg-hover"
    >
      <Icon className="mt-0.75 text-muted" />
      <span className="min-w-0 flex-1 *:block">
        <span className="truncate font-medium">{row.label}</span>
        {source && target ? (
          <span className="font-mono wrap-anywhere">
            {source.name} → {target.name}
          </span>
        ) : (
          row.pairs > 0 && <span>Joins {counted(row.pairs, 'pair')} of datasets</span>
        )}
        <span className="truncate text-muted">{noteInWords({ author, reason: row.reason })}</span>
      </span>
      <span className="flex shrink-0 flex-col items-end gap-1 text-muted">
        <Ago time={row.changed_at} />
        {row.state === 'withdrawn' && <Badge>Withdrawn</Badge>}
      </span>
    </Link>
  );
}

export function DeclarationList(): ReactNode {
  const [{ node, page, withdrawn, ...view }, set] = useDeclaredView();
  const at = useTime();
  const [filter] = useDebounce(view.filter.trim(), 150);
  const question = {
    node,
    at,
    withdrawn,
    filter: filter || null,
    offset: (page - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  };
  return (
    <Awaited answer={useAnswer('declarations', question, { keepLast: true })}>
      {(answer) => (
        <>
          <AnswerHead answer={answer} />
          <div className="flex flex-wrap items-center gap-2">
            <div className="flex max-w-sm grow basis-48">
              <FilterInput
                label="Filter by name, author or reason"
                value={view.filter}
                onChange={(text) => set({ filter: text, page: null }, { history: 'replace' })}
              />
            </div>
            <label className="control cursor-pointer">
              <input
                type="checkbox"
                className="accent-accent"
                checked={withdrawn}
                onChange={({ target }) => set({ withdrawn: target.checked, page: null })}
              />
              Withdrawn too
            </label>
            {node && (
              <button
                className="control max-w-full"
                aria-label={`Not only ${node}`}
                onClick={() => set({ node: null, page: null })}
              >
                <span className="truncate font-mono">{node}</span> <X className="text-muted" />
              </button>
            )}
            <DeclareLink className="control control-primary ml-auto" target={node ?? undefined}>
              <Plus /> Declare lineage
            </DeclareLink>
          </div>
          <Section title="Declarations" count={answer.matched}>
            <Rows
              items={answer.declarations}
              empty={filter || node || page > 1 ? 'None passes the filters.' : NONE}
            >
              {(row) => <Row row={row} at={at} />}
            </Rows>
            <Pager page={page} size={PAGE_SIZE} total={answer.matched} onChange={(to) => set({ page: to })} />
          </Section>
        </>
      )}
    </Awaited>
  );
}
