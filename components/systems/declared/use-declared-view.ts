import {
  parseAsBoolean,
  parseAsInteger,
  parseAsString,
  useQueryStates,
  type UseQueryStatesReturn,
} from 'nuqs';

const PARAMETERS = {
  node: parseAsString,
  filter: parseAsString.withDefault(''),
  withdrawn: parseAsBoolean.withDefault(false),
  page: parseAsInteger.withDefault(1),
  /** The declaration that is shown in place of the list. */
  open: parseAsString,
  /** Shows the form: for the open declaration, or for a new one from `source` to `target`. */
  form: parseAsBoolean.withDefault(false),
  source: parseAsString,
  target: parseAsString,
};

export function useDeclaredView(): UseQueryStatesReturn<typeof PARAMETERS> {
  return useQueryStates(PARAMETERS, { history: 'push' });
}
