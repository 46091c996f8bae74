import { z } from 'zod';
import { NODE_KINDS } from '@/lib/model/kinds';
import { atInput, countInput } from './common';

export const MAX_SEARCH_LENGTH = 200;

export const searchInput = z.object({
  q: z
    .string()
    .trim()
    .min(1)
    .max(MAX_SEARCH_LENGTH)
    .describe('Parts of a name, or the beginnings of words in a tag, owner, comment or expression'),
  at: atInput,
  limit: countInput.min(1).max(200).default(20).describe('List at most this many'),
  in: z.enum(['all', 'names']).optional().describe('names looks at names alone, and forgives no typo'),
});
export type SearchInput = z.infer<typeof searchInput>;

/** In the order in which they rank. */
export const SEARCHED_TEXTS = ['tag', 'owner', 'comment', 'expression'] as const;
export type SearchedText = (typeof SEARCHED_TEXTS)[number];

export const searchResult = z.object({
  /** Opens it in any other answer. */
  name: z.string(),
  label: z.string(),
  /** A column's dataset, a dataset's schema, or a process's workspace. */
  place: z.string(),
  kind: z.enum([...NODE_KINDS, 'column']),
  gone: z.boolean(),
  /** Left out where its name holds every word. */
  match: z
    .object({
      in: z.enum(SEARCHED_TEXTS),
      excerpt: z.string(),
      tag: z.object({ name: z.string(), value: z.string().nullable() }).optional(),
    })
    .optional(),
});
export type SearchResult = z.infer<typeof searchResult>;

export const searchOutput = z.object({
  results: z.array(searchResult),
  more: z.boolean(),
  /** What the results are for, where nothing holds the words as they were typed. */
  corrected: z.string().optional(),
  /** Nothing has been imported or synced, so no words would find anything. */
  store_empty: z.literal(true).optional(),
});
export type Search = z.infer<typeof searchOutput>;
