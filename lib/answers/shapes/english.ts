import { z } from 'zod';
import { atInput, countInput, flagInput, nameInput } from './common';
import { searchResult } from './search';

export const MAX_QUESTION_LENGTH = 500;

export const askInput = z.object({
  q: z.string().trim().min(1).max(MAX_QUESTION_LENGTH).describe('A question in plain English'),
  about: nameInput.optional().describe('The name that "it" and "this" mean'),
  at: atInput,
  limit: countInput
    .max(1000)
    .default(100)
    .describe('List at most this many of each kind; the totals stay exact'),
  answer: flagInput.default(true).describe('false only reads the question'),
});
export type AskInput = z.infer<typeof askInput>;

const PARTS = ['writers', 'readers', 'owner', 'columns', 'tags', 'reads', 'writes', 'runs', 'all'] as const;
export type Part = (typeof PARTS)[number];

/** What a question was taken to mean. */
export const reading = z.object({
  /** In words, with names in backticks. */
  said: z.string(),
  /** The route that answers it, and its parameters. */
  question: z.string(),
  input: z.record(z.string(), z.union([z.string(), z.array(z.string())])),
  /** Of a dataset's or a job's details: the part that was asked for. */
  part: z.enum(PARTS).nullable(),
  /** The page that shows the answer. */
  link: z.string(),
});
export type Reading = z.infer<typeof reading>;

/** One thing that a name may mean. `q` asks the same question about it alone. */
export const choice = searchResult
  .pick({ name: true, label: true, place: true, kind: true })
  .extend({ q: z.string(), reading });
export type Choice = z.infer<typeof choice>;

export const askOutput = z.object({
  status: z.enum(['read', 'ambiguous', 'declined']),
  /** The answer in one line, or what there is to choose, or why there is no answer. Names are in backticks. */
  summary: z.string(),
  reading: reading.nullable(),
  /** Names that were taken for typos. */
  corrections: z.array(z.object({ typed: z.string(), read: z.string() })),
  /** For an ambiguous name, or those near an unknown one. The likeliest first. */
  choices: z.array(choice),
  more_choices: z.boolean(),
  /** After a refusal: questions that can be answered. */
  examples: z.array(z.string()),
  /** What the route of `reading.question` gives. */
  answer: z.looseObject({}).nullable(),
});
export type Asked = z.infer<typeof askOutput>;

export const ASK = {
  about: 'The answer to a question in plain English, and how the question was read',
  input: askInput,
  output: askOutput,
};
