import { useQueryClient } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { useDebounce } from 'use-debounce';
import { answerQuery, type PageInput, useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import type { Asked } from '@/lib/answers/shapes/english';

/** An answer may be slow and audited, and half a question is no fault, so both wait for a pause in typing. */
const PAUSE_MS = 400;

const mayBeQuestion = (text: string): boolean => /\S\s+\S/.test(text);

export interface Question {
  /** How the text was read. Until `isCurrent`, that may be the text of a moment ago. */
  read: Asked | undefined;
  isCurrent: boolean;
  hasPaused: boolean;
  /** Only ever of the present text. */
  answer: Asked | undefined;
  failure: Error | null;
  readNow: () => Promise<Asked | undefined>;
}

/** Reads `typed` as a question about the open page's node and time. `q` is the same text, debounced. */
export function useQuestion(typed: string, q: string, isOffered: boolean): Question {
  const client = useQueryClient();
  const at = useTime();
  // Some pages are about several names, and then "it" is none of them.
  const nodes = useSearchParams().getAll('node');
  const inputOf = (text: string, answer: boolean): PageInput<'ask'> => ({
    q: text,
    about: (nodes.length === 1 && nodes[0].trim()) || null,
    at,
    limit: 0,
    answer,
  });
  const isAsked = isOffered && mayBeQuestion(typed);
  const reading = useAnswer('ask', inputOf(q, false), {
    enabled: isOffered && mayBeQuestion(q),
    keepLast: true,
  });
  const isCurrent = !isAsked || (q === typed && !reading.isPending && !reading.isPlaceholderData);
  const read = isAsked && mayBeQuestion(q) ? reading.data : undefined;
  const hasPaused = useDebounce(typed, PAUSE_MS)[0] === typed;
  const isAnswered = isCurrent && hasPaused && read?.status === 'read';
  const answering = useAnswer('ask', inputOf(typed, true), { enabled: isAnswered });
  return {
    read,
    isCurrent,
    hasPaused,
    answer: answering.data,
    failure: isAsked ? (reading.error ?? answering.error) : null,
    readNow: async () =>
      isAsked
        ? client.fetchQuery(answerQuery('ask', inputOf(typed, false))).catch(() => undefined)
        : undefined,
  };
}
