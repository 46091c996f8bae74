import { z } from 'zod';
import { USES } from '@/lib/model/kinds';
import { VERDICTS } from '@/lib/model/personal';
import { atInput, countInput, flagInput, nameInput, nodeKind, nodeRef, stamp } from './common';
import { classInput, status } from './personal';

export const MAX_DECIDED = 1000;
export const MAX_REMARK = 1000;
const MAX_CLASSES = 20;

export const CHOICES = [...VERDICTS, 'withdraw'] as const;
export type Choice = (typeof CHOICES)[number];
export const STATEMENTS = ['purpose', 'legal_basis'] as const;

export const remark = z
  .string()
  .trim()
  .max(MAX_REMARK, `must be at most ${MAX_REMARK} characters`)
  .refine((text) => !/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(text), 'must not hold control characters');

export const decideInput = z
  .object({
    verdict: z.enum(CHOICES).describe(`One of: ${CHOICES.join(', ')}`),
    columns: z
      .array(nameInput)
      .min(1, 'must name a column')
      .max(MAX_DECIDED, `must be at most ${MAX_DECIDED}`)
      .describe(`Columns, or tables for all their columns; at most ${MAX_DECIDED} columns in all`),
    classes: z
      .array(
        classInput.refine((name) => !/[\p{C},;|]/u.test(name), 'must be one name, such as email_address'),
      )
      .max(MAX_CLASSES)
      .default([])
      .describe('With personal: what it holds, such as email_address; else what each name suggests'),
    reason: remark.min(1, 'is required').describe('Why. Whoever sees the column can read it'),
  })
  .refine(({ verdict, classes }) => verdict === 'personal' || classes.length === 0, {
    path: ['classes'],
    message: 'only personal takes any',
  });
export type DecideInput = z.infer<typeof decideInput>;

const decideOutput = z.object({
  summary: z.string(),
  decided: z.array(z.string()),
  /** The columns of a whole table that were left as they are, since they are tagged. */
  tagged: z.array(z.string()),
});
export type Decided = z.infer<typeof decideOutput>;

export const purposeInput = z
  .object({
    dataset: nameInput.describe('A table or other dataset'),
    purpose: remark.optional().describe('Why its personal data is processed; empty to take that back'),
    legal_basis: remark.optional().describe('Such as consent or contract; empty to take that back'),
  })
  .refine((input) => STATEMENTS.some((name) => input[name] !== undefined), {
    path: ['purpose'],
    message: 'is required, unless legal_basis is given',
  });
export type PurposeInput = z.infer<typeof purposeInput>;

export const STEWARD_OPERATIONS = {
  decide: {
    about: 'Records a decision on columns: on all of them, or on none',
    method: 'POST',
    needs: 'declare',
    input: decideInput,
    output: decideOutput,
  },
  'state-purpose': {
    about: "States a dataset's purpose and legal basis, for the record of processing",
    method: 'POST',
    needs: 'declare',
    input: purposeInput,
    output: z.object({ summary: z.string() }),
  },
} as const;

const listing = z.object({
  at: atInput,
  node: nameInput.optional().describe('Only this column or dataset'),
  limit: countInput.optional().describe('List at most this many; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
const filter = z.string().max(200).optional().describe('Only those whose name holds this text');

/** `matched` is the length of the list before `offset` and `limit`. */
const listed = stamp.extend({ summary: z.string(), node: z.string().nullable(), matched: z.number() });

const decisionsInput = listing.extend({
  filter,
  due: flagInput.default(false).describe('Only those that are due for review'),
});
export type DecisionsInput = z.infer<typeof decisionsInput>;

export const decisionRow = z.object({
  decided_at: z.string(),
  dataset: z.string(),
  /** Null for a purpose or legal basis, which is in `text`. */
  column: z.string().nullable(),
  verdict: z.enum([...CHOICES, ...STATEMENTS]),
  /** `ended` once a later entry has replaced or withdrawn it, and for a withdrawal itself. */
  state: z.enum(['standing', 'due', 'ended']),
  classes: z.array(z.string()),
  by: z.string(),
  /** The reason for a decision. */
  text: z.string(),
  /** Why it is due, with names in backticks. */
  changes: z.array(z.string()),
});
export type DecisionRow = z.infer<typeof decisionRow>;

const decisionsOutput = listed.extend({
  /** Of decisions on columns; `standing` counts those that are due too. */
  total: z.object({ standing: z.number(), due: z.number() }),
  /** Newest first. */
  decisions: z.array(decisionRow),
});
export type Decisions = z.infer<typeof decisionsOutput>;

const suggestionsInput = listing.extend({
  filter,
  class: classInput.optional().describe('Only those that suggest this class'),
});
export type SuggestionsInput = z.infer<typeof suggestionsInput>;

const column = z.object({ dataset: z.string(), column: z.string(), kind: nodeKind });
export const suggestion = column.extend({ class: z.string() });
export type Suggestion = z.infer<typeof suggestion>;

const suggestionsOutput = listed.extend({ suggestions: z.array(suggestion) });
export type Suggestions = z.infer<typeof suggestionsOutput>;

const personalUsesInput = listing.extend({
  class: classInput.optional().describe('Only uses of this class'),
});
export type PersonalUsesInput = z.infer<typeof personalUsesInput>;

const personalUse = column.extend({
  status,
  classes: z.array(z.string()),
  /** The dataset whose rows the column decides. */
  target: nodeRef,
  /** Empty where the source does not say, or the target is hidden. */
  uses: z.array(z.enum(USES)),
});
export type PersonalUse = z.infer<typeof personalUse>;

const personalUsesOutput = listed.extend({ uses: z.array(personalUse) });
export type PersonalUses = z.infer<typeof personalUsesOutput>;

export const STEWARD_QUESTIONS = {
  'pii-decisions': {
    about: 'What stewards have decided, and what is due for review',
    input: decisionsInput,
    output: decisionsOutput,
  },
  'pii-suggestions': {
    about: 'Columns whose names suggest personal data, and that nothing marks',
    input: suggestionsInput,
    output: suggestionsOutput,
  },
  'pii-uses': {
    about: 'Where personal data is used to join, filter or group, which passes none of it on',
    input: personalUsesInput,
    output: personalUsesOutput,
  },
};
