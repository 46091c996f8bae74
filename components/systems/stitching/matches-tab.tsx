import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { DatasetLink, Suggestion } from './match-parts';
import { PagedSection, usePaging } from './paged-section';

export function MatchesTab(): ReactNode {
  const paging = usePaging();
  return (
    <TabBody>
      <Awaited answer={useAnswer('matches', paging.input, { keepLast: true })}>
        {(answer) => (
          <>
            <AnswerHead answer={answer} />
            {paging.filterInput}
            <PagedSection
              title="Suggested matches"
              total={answer.matched}
              paging={paging}
              empty="None. Any outside dataset can be merged from its loose end, and many at once by a rule."
            >
              {(onDone) =>
                answer.matches.map((match) => (
                  <li
                    key={`${match.outside.name} ${match.dataset.name}`}
                    className="flex flex-wrap items-center gap-x-4 gap-y-2 px-3 py-2.5"
                  >
                    <DatasetLink node={match.outside} />
                    <ArrowRight className="text-muted max-md:hidden" />
                    <span className="sr-only">may be</span>
                    <Suggestion match={match} onDone={onDone} />
                  </li>
                ))
              }
            </PagedSection>
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
