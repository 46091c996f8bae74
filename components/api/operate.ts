import type { z } from 'zod';
import { type OperationName, type OperationOutput, OPERATIONS } from '@/lib/answers/shapes/operations';
import { withQuery } from '@/lib/model/addresses';
import { answerOf } from './ask';

/** Null, as the URL state has it, leaves a parameter out of a `GET`. The server checks the values. */
type Input<Name extends OperationName> = {
  [Key in keyof z.input<(typeof OPERATIONS)[Name]['input']>]?: unknown;
};

export function operate<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<OperationOutput<Name>> {
  const { method, output } = OPERATIONS[name];
  const path = `/api/v1/${name}`;
  const post = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) };
  const answer =
    method === 'GET'
      ? answerOf(withQuery(path, input), output, { signal })
      : answerOf(path, output, { ...post, signal });
  return answer as Promise<OperationOutput<Name>>;
}
