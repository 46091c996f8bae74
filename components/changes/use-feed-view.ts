import {
  type inferParserType,
  type Nullable,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
} from 'nuqs';
import { CHANGE_KINDS } from '@/lib/answers/shapes/changes';

const PARAMETERS = {
  at: parseAsString,
  /** 0 is the whole record. */
  days: parseAsInteger.withDefault(30),
  /** In place of `days`. */
  since: parseAsString,
  kind: parseAsStringLiteral(CHANGE_KINDS),
  node: parseAsString,
  filter: parseAsString.withDefault('').withOptions({ history: 'replace' }),
  page: parseAsInteger.withDefault(1),
};

export interface FeedView extends inferParserType<typeof PARAMETERS> {
  /** Goes back to the first page, unless it sets one. */
  change: (values: Partial<Nullable<inferParserType<typeof PARAMETERS>>>) => void;
}

export function useFeedView(): FeedView {
  const [state, set] = useQueryStates(PARAMETERS, { history: 'push' });
  return {
    ...state,
    change: (values) => void set(state.page === 1 ? values : { page: null, ...values }),
  };
}
