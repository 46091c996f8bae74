import type { z } from 'zod';
import { failure } from '@/lib/answers/shapes/common';
import { type InputOf, type OutputOf, type QuestionName, QUESTIONS } from '@/lib/answers/shapes/questions';
import { Problem, type ProblemCode } from '@/lib/model/errors';
import { withQuery } from '@/lib/model/addresses';

/** Null, as the URL state has it, leaves a parameter out. */
export type Input<Q extends QuestionName> = { [Key in keyof InputOf<Q>]?: InputOf<Q>[Key] | null };

export function answerHref(question: QuestionName, input: object): string {
  return withQuery(`/api/v1/${question}`, input);
}

export function traceCsvHref(input: Input<'trace'>): string {
  return answerHref('trace', { ...input, format: 'csv' });
}

export function ask<Q extends QuestionName>(
  question: Q,
  input: Input<Q>,
  signal: AbortSignal,
): Promise<OutputOf<Q>> {
  const path = answerHref(question, input);
  return answerOf(path, QUESTIONS[question].output, { signal }) as Promise<OutputOf<Q>>;
}

export function unanswered(): Problem {
  return new Problem('unavailable', 'The Headwater server does not answer. Is it still running?');
}

/** The server's answer in this shape, or its refusal as a `Problem`. */
export function outcomeOf<Shape extends z.ZodType>(
  status: number,
  body: unknown,
  shape: Shape,
): z.output<Shape> {
  if (status === 200) return shape.parse(body);
  const error = failure.safeParse(body).data?.error;
  if (!error) throw new Error(`The server answered with status ${status}.`);
  throw new Problem(error.code as ProblemCode, error.message, error.suggestions);
}

export async function answerOf<Shape extends z.ZodType>(
  path: string,
  shape: Shape,
  init: RequestInit,
): Promise<z.output<Shape>> {
  const response = await fetch(path, init).catch(() => {
    throw unanswered();
  });
  return outcomeOf(response.status, await response.json().catch(() => undefined), shape);
}
