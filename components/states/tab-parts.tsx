import type { ReactNode } from 'react';
import { Gaps } from '@/components/states/gaps';
import { Prose } from '@/components/ui/prose';
import type { Gap } from '@/lib/answers/shapes/common';

/** The column of a tab that scrolls as a page. */
export function TabBody({ children }: { children: ReactNode }): ReactNode {
  return <div className="mx-auto w-full max-w-6xl space-y-5 px-4 py-6 md:px-8">{children}</div>;
}

interface Props {
  answer: { summary: string; gaps: Gap[] };
  children?: ReactNode;
}

/** The answer in one line, with its gaps under it. */
export function AnswerHead({ answer, children }: Props): ReactNode {
  return (
    <section aria-label="Answer" className="space-y-1">
      <p role="status" className="text-base leading-6.5 font-medium">
        <Prose>{answer.summary}</Prose>
      </p>
      <Gaps gaps={answer.gaps} />
      {children}
    </section>
  );
}
