import { useQueryClient } from '@tanstack/react-query';
import { useDebounce } from 'use-debounce';
import { answerQuery, type PageInput, useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import type { Asked, Reading } from '@/lib/answers/shapes/english';
import { MAX_SEARCH_LENGTH, type Search, type SearchResult } from '@/lib/answers/shapes/search';
import { type Question, useQuestion } from './use-question';

const LIMIT = 30;
/** A keystroke is sent at once, unless it follows another this closely, as those of a held key do. */
const KEYSTROKE_MS = 50;

export const LIKE_A_QUESTION =
  /\?$|^(?:wh(?:at|ich|o|ose|ere|y|en)|how|is|are|do|does|did|can|should|will)[\s'’]/i;

/** What a text finds and what it asks. Until `isSettled`, some of it may be of the text of a moment ago. */
export interface Offers {
  search: Search | undefined;
  /** The words and the time that `search` is for. */
  sought: { q: string; at: string | null };
  /** How the text was read as a question, where that is worth telling. */
  asked: Asked | undefined;
  /** The page that answers it. */
  reading: Reading | undefined;
  question: Question;
  failure: Error | null;
  /** The results are those of the present text. */
  isFound: boolean;
  isSettled: boolean;
  /** What Enter means for the present text; null if nothing, and undefined if that must be seen first. */
  best: (accepts: (result: SearchResult) => boolean) => Promise<Reading | SearchResult | null | undefined>;
}

const asSearch = (read: Asked | undefined): Reading['input'] | undefined =>
  read?.reading?.question === 'search' ? read.reading.input : undefined;

/** Mere words that find something are a search, so their refusal as a question is of no interest. */
function isWorthTelling(read: Asked, typed: string, findsAny: boolean): boolean {
  return read.status !== 'declined' || !findsAny || LIKE_A_QUESTION.test(typed);
}

/** `namesPage` says that the text has found something else. */
export function useOffers(
  typed: string,
  { namesOnly, namesPage }: Record<'namesOnly' | 'namesPage', boolean>,
): Offers {
  const pageTime = useTime();
  const client = useQueryClient();
  const [q] = useDebounce(typed, KEYSTROKE_MS, { leading: true });
  const question = useQuestion(typed, q, !namesOnly);
  const { read } = question;

  const meant = asSearch(read);
  const sought = { q: String(meant?.q ?? q), at: meant?.at ? String(meant.at) : pageTime };
  const inputOf = (words: string, at: string | null): PageInput<'search'> => ({
    q: words.slice(0, MAX_SEARCH_LENGTH),
    at,
    limit: LIMIT,
    in: namesOnly ? 'names' : null,
  });
  const search = useAnswer('search', inputOf(sought.q, sought.at), { enabled: q !== '', keepLast: true });
  const isFound =
    q === typed && !search.isPending && !search.isPlaceholderData && (!meant || question.isCurrent);

  const findsAny = namesPage || (search.data?.results.length ?? 0) > 0;
  const told = read && isWorthTelling(read, typed, findsAny) ? read : undefined;
  const isCurrent = isFound && question.isCurrent;
  const isDue = told?.status !== 'declined' || (isCurrent && question.hasPaused);
  const reading = told?.status === 'read' && !meant ? (told.reading ?? undefined) : undefined;
  const refused = !reading && LIKE_A_QUESTION.test(typed) ? question.failure : null;

  return {
    search: typed ? search.data : undefined,
    sought,
    asked: isDue ? told : undefined,
    reading,
    question,
    failure: typed ? (search.error ?? refused) : null,
    isFound,
    isSettled: isCurrent && isDue,
    async best(accepts) {
      const [{ results, corrected }, now] = await Promise.all([
        client.fetchQuery(answerQuery('search', inputOf(typed, pageTime))),
        question.readNow(),
      ]);
      if (now?.status === 'read' && now.reading && !asSearch(now)) return now.reading;
      if (corrected || (now && isWorthTelling(now, typed, results.length > 0))) return undefined;
      return results.find(accepts) ?? null;
    },
  };
}
