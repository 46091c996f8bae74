import { useQueries } from '@tanstack/react-query';
import { useState } from 'react';
import { useDebounce } from 'use-debounce';
import { answerQuery, type Awaitable, type PageInput, useAnswer } from '@/components/api/use-answer';
import { PAGE_SIZE } from '@/components/view/use-traces';
import type { OutputOf } from '@/lib/answers/shapes/questions';

interface Pages<Answer> {
  /** The first page, or why one of those on screen is missing. */
  head: Awaitable<Answer>;
  /** The page that has a row; undefined while it loads. */
  pageWith: (row: number) => Answer | undefined;
  onRange: (firstRow: number, lastRow: number) => void;
}

/** Asks for the first page of a long list, and for those on screen. */
export function usePages<Q extends 'trace' | 'uses' | 'pii'>(
  question: Q,
  inputOf: (page: number) => PageInput<Q>,
  size = PAGE_SIZE,
): Pages<OutputOf<Q>> {
  const [firstPage, setFirstPage] = useState(0);
  const [lastPage, setLastPage] = useState(0);
  // Dragging the scroll bar passes many pages that nobody reads.
  const [first] = useDebounce(firstPage, 60);
  const [last] = useDebounce(lastPage, 60);

  const head = useAnswer(question, inputOf(0), { keepLast: true });
  const wanted = [...new Set([first, last])].filter((page) => page > 0);
  const pages = useQueries({
    queries: wanted.map((page) => answerQuery(question, inputOf(page))),
  }) as Awaitable<OutputOf<Q>>[];
  const failed = pages.find((page) => page.error);
  return {
    head: failed ? { ...failed, data: undefined } : head,
    pageWith(row) {
      const page = Math.floor(row / size);
      return (page === 0 ? head : pages[wanted.indexOf(page)])?.data;
    },
    onRange(firstRow, lastRow) {
      setFirstPage(Math.floor(firstRow / size));
      setLastPage(Math.floor(lastRow / size));
    },
  };
}
