import type { z } from 'zod';
import { failure } from '@/lib/answers/shapes/common';
import * as details from '@/lib/answers/shapes/details';
import { overviewOutput } from '@/lib/answers/shapes/overview';
import { type PictureInput, pictureOutput } from '@/lib/answers/shapes/picture';
import { type SearchInput, searchOutput } from '@/lib/answers/shapes/search';
import { type TraceInput, traceOutput } from '@/lib/answers/shapes/trace';
import { type TreeInput, treeOutput } from '@/lib/answers/shapes/tree';
import { Problem, type ProblemCode } from '@/lib/model/errors';
import { withQuery } from './addresses';

const OUTPUTS = {
  trace: traceOutput,
  picture: pictureOutput,
  search: searchOutput,
  tree: treeOutput,
  dataset: details.datasetOutput,
  process: details.processOutput,
  evidence: details.evidenceOutput,
  overview: overviewOutput,
};

interface Inputs {
  trace: TraceInput;
  picture: PictureInput;
  search: SearchInput;
  tree: TreeInput;
  dataset: details.DatasetInput;
  process: details.ProcessInput;
  evidence: details.EvidenceInput;
  overview: Record<string, never>;
}

export type Question = keyof Inputs;
/** Null, as the URL state has it, leaves a parameter out. */
export type Input<Q extends Question> = { [Key in keyof Inputs[Q]]?: Inputs[Q][Key] | null };
export type Output<Q extends Question> = z.infer<(typeof OUTPUTS)[Q]>;

export function traceCsvHref(input: Input<'trace'>): string {
  return withQuery('/api/v1/trace', { ...input, format: 'csv' });
}

export async function ask<Q extends Question>(
  question: Q,
  input: Input<Q>,
  signal: AbortSignal,
): Promise<Output<Q>> {
  const response = await fetch(withQuery(`/api/v1/${question}`, input), { signal }).catch(() => {
    throw new Problem('unavailable', 'The Headwater server does not answer. Is it still running?');
  });
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok) return OUTPUTS[question].parse(body) as Output<Q>;

  const error = failure.safeParse(body).data?.error;
  if (!error) throw new Error(`The server answered with status ${response.status}.`);
  throw new Problem(error.code as ProblemCode, error.message, error.suggestions);
}
