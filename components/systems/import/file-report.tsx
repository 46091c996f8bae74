import { Check, CircleMinus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Prose } from '@/components/ui/prose';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import { placeOf } from '@/lib/model/import-report';
import { counted, capitalised } from '@/lib/model/wording';

type Report = Pick<ImportPreview, 'files' | 'skipped' | 'failures' | 'gaps' | 'unread' | 'dashboards'>;

function Line({ icon, path, children }: { icon: ReactNode; path: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-2.5 px-3 py-1.5 text-xs leading-5 *:first:mt-0.75">
      {icon}
      <div className="flex min-w-0 flex-1 flex-wrap justify-between gap-x-4 wrap-anywhere">
        <span className="font-mono">{path.replace(/^\//, '')}</span>
        <span className="text-muted">{children}</span>
      </div>
    </div>
  );
}

export function unreadIn({ failures, gaps, unread, dashboards }: Report): Report['unread'] {
  return [
    ...[...failures, ...gaps].map((each) => ({ path: placeOf(each), message: each.message })),
    ...unread,
    ...dashboards.flatMap(({ path, gaps: own }) => own.map((message) => ({ path, message }))),
  ];
}

export function FileReport({ report }: { report: Report }): ReactNode {
  const { files, skipped } = report;
  const unread = unreadIn(report);
  return (
    <>
      {unread.length > 0 && (
        <Section title="Not read" count={unread.length}>
          <Rows items={unread} first={5} empty="">
            {({ path, message }) => (
              <Line icon={<TriangleAlert className="text-warn" />} path={path}>
                <Prose>{message}</Prose>
              </Line>
            )}
          </Rows>
        </Section>
      )}
      <Section title="Files" count={files.length}>
        <Rows items={files} first={8} empty="">
          {({ path, format, records }) => (
            <Line icon={<Check className="text-muted" />} path={path}>
              {format.replaceAll('_', ' ')}, {counted(records, 'record')}
            </Line>
          )}
        </Rows>
      </Section>
      {skipped.length > 0 && (
        <Section title="Skipped" count={skipped.length}>
          <Rows items={skipped} first={5} empty="">
            {({ path, reason }) => (
              <Line icon={<CircleMinus className="text-muted" />} path={path}>
                {capitalised(reason)}
              </Line>
            )}
          </Rows>
        </Section>
      )}
    </>
  );
}
