import type { UseQueryResult } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import Link from 'next/link';
import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { answerHref, type Input } from '@/components/api/ask';
import { type PageInput, useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { CoverageNote } from '@/components/personal/coverage';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead } from '@/components/states/tab-parts';
import { KindIcon } from '@/components/ui/kind';
import { Pager } from '@/components/ui/pager';
import { Prose } from '@/components/ui/prose';
import { RecordTable } from '@/components/ui/record-table';
import { Remark } from '@/components/ui/statement-parts';
import type { EvidenceHead, EvidenceName } from '@/lib/answers/shapes/personal-evidence';
import type { OutputOf } from '@/lib/answers/shapes/questions';
import { detailsHref } from '@/lib/model/addresses';
import type { NodeKind } from '@/lib/model/kinds';

const PAGE = 100;

export const PAGE_PARAMETER = parseAsInteger.withDefault(1).withOptions({ history: 'push' });

export function FileLink({
  name,
  input,
  format,
}: {
  name: EvidenceName;
  input: object;
  format: string;
}): ReactNode {
  const label = format.toUpperCase();
  return (
    <a
      className="control"
      href={answerHref(name, { ...input, format })}
      download={`${name}.${format}`}
      aria-label={`Export as ${label}`}
    >
      <Download className="text-muted" /> {label}
    </a>
  );
}

export function EvidenceAnswer({ answer }: { answer: EvidenceHead }): ReactNode {
  return (
    <AnswerHead answer={answer}>
      <CoverageNote coverage={answer.coverage} />
    </AnswerHead>
  );
}

export function Method({ answer }: { answer: EvidenceHead }): ReactNode {
  return (
    <section aria-label="How this was made" className="space-y-0.5">
      {answer.method.map((text) => (
        <Remark key={text} tone="info">
          <Prose>{text}</Prose>
        </Remark>
      ))}
    </section>
  );
}

export function DatasetLink({ dataset, kind }: { dataset: string; kind?: NodeKind }): ReactNode {
  return (
    <Link
      href={detailsHref({ name: dataset, kind: 'table' }, useTime())}
      prefetch={false}
      className="flex min-h-6 gap-1.5 font-mono hover:underline"
    >
      {kind && <KindIcon kind={kind} className="mt-0.75 text-muted" />}
      <span className="min-w-0">{dataset}</span>
    </Link>
  );
}

export const Unknown = ({ children }: { children: string }): ReactNode => (
  <span className="font-sans text-muted">{children}</span>
);

interface Props<Name extends EvidenceName> {
  name: Name;
  input: Input<Name>;
  /** Each heading, with the class that sets its column's width. */
  columns: Record<string, string>;
  cells: (row: OutputOf<Name>['rows'][number]) => ReactNode;
  formats?: string[];
  action?: (answer: EvidenceHead) => ReactNode;
}

/** A page of some evidence, with the files that hold all of it as of the same time. */
export function Piece<Name extends EvidenceName>(props: Props<Name>): ReactNode {
  const { name, input, columns, cells, formats = ['csv', 'json'], action } = props;
  const [page, setPage] = useQueryState('page', PAGE_PARAMETER);
  const paged = { ...input, limit: PAGE, offset: Math.max(0, page - 1) * PAGE } as PageInput<Name>;
  const answer: UseQueryResult<OutputOf<Name>> = useAnswer(name, paged, { keepLast: true });
  return (
    <Awaited answer={answer}>
      {(found) => (
        <>
          <div className="flex flex-wrap items-start gap-x-6 gap-y-2">
            <div className="min-w-0 grow basis-96">
              <h2 className="sr-only">{found.title}</h2>
              <EvidenceAnswer answer={found} />
            </div>
            <div className="flex flex-wrap gap-2 print:hidden" inert={answer.isPlaceholderData}>
              {formats.map((format) => (
                <FileLink key={format} name={name} input={{ ...input, at: found.at }} format={format} />
              ))}
              {action?.(found)}
            </div>
          </div>
          {found.rows.length > 0 && (
            <RecordTable label={found.title} columns={columns} busy={answer.isPlaceholderData} stacks>
              {found.rows.map((row, index) => (
                <tr key={index}>{cells(row)}</tr>
              ))}
            </RecordTable>
          )}
          <Pager page={page} size={PAGE} total={found.total} onChange={setPage} />
          <Method answer={found} />
        </>
      )}
    </Awaited>
  );
}
