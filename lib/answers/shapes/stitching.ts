import { z } from 'zod';
import { MAX_RENAMES, STITCH_KINDS } from '@/lib/model/stitch';
import { countInput, flagInput, nameInput, nodeKind, nodeRef, stamp } from './common';
import { remark } from './stewards';

/** What hangs on a loose end is counted up to this. */
export const MAX_WEIGHT = 1000;

const listing = z.object({
  filter: z.string().max(200).optional().describe('Only those whose name holds this text'),
  limit: countInput.optional().describe('List at most this many; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many'),
});
export type Listing = z.infer<typeof listing>;

/** `matched` is the length of the list before `offset` and `limit`. */
const listed = stamp.extend({ summary: z.string(), matched: z.number() });

/** Each side is a name as a command takes it, with backticks where it needs them. */
const rename = z.object({ from: nameInput, to: nameInput });
export type Rename = z.infer<typeof rename>;

export const match = z.object({
  outside: nodeRef,
  dataset: nodeRef,
  strength: z.enum(['strong', 'likely', 'possible']),
  /** From 0 to 1. */
  score: z.number(),
  /** On the name, the schema and the columns. */
  evidence: z.array(z.string()),
  /** Columns that differ only in their separators, which a merge joins only if it is told to. */
  renames: z.array(rename),
  /** The first of the outside name's columns that the dataset lacks. */
  unmatched: z.array(z.string()),
});
export type Match = z.infer<typeof match>;

const matchesOutput = listed.extend({ matches: z.array(match) });
export type Matches = z.infer<typeof matchesOutput>;

/** The last is no gap: a true source or sink. */
export const END_KINDS = ['unfed', 'unread', 'parameter', 'cut_off', 'expected'] as const;
export type EndKind = (typeof END_KINDS)[number];

const looseEndsInput = listing.extend({
  kind: z
    .enum(END_KINDS)
    .optional()
    .describe(`Only one of: ${END_KINDS.join(', ')}; left out, all but expected`),
  system: z.string().max(200).optional().describe('Only one system, such as Oracle'),
});
export type LooseEndsInput = z.infer<typeof looseEndsInput>;

export const looseEnd = z.object({
  kind: z.enum(END_KINDS),
  system: z.string(),
  /** A dataset, or for `cut_off` the server, bucket or model that its datasets share. */
  name: z.string(),
  /** Null for `cut_off`. */
  node_kind: nodeKind.nullable(),
  /** The datasets and consumers that hang on it, up to `MAX_WEIGHT`. */
  weight: z.number(),
  /** Sentences, with names in backticks. */
  finding: z.string(),
  next_step: z.string(),
  matches: z.array(match),
});
export type LooseEnd = z.infer<typeof looseEnd>;

const looseEndsOutput = listed.extend({
  total: z.record(z.enum(END_KINDS), z.number()),
  /** Every outside system with a dataset, those with the most gaps first. */
  systems: z.array(z.object({ system: z.string(), datasets: z.number(), gaps: z.number() })),
  /** The heaviest first. */
  ends: z.array(looseEnd),
});
export type LooseEnds = z.infer<typeof looseEndsOutput>;

const stitchesInput = listing.extend({
  kind: z
    .enum(STITCH_KINDS)
    .optional()
    .describe(`Only one of: ${STITCH_KINDS.join(', ')}`),
  standing: flagInput.default(false).describe('Only what stands now'),
});
export type StitchesInput = z.infer<typeof stitchesInput>;

export const stitchEntry = z.object({
  decided_at: z.string(),
  kind: z.enum(STITCH_KINDS),
  /** `ended` once a later entry has replaced or undone it; `undoing` is such an entry. */
  state: z.enum(['standing', 'ended', 'undoing']),
  name: z.string(),
  /** Null where a dismissal says that lineage truly ends at `name`. */
  dataset: z.string().nullable(),
  renames: z.array(rename),
  /** Of a rule or merge that stands: how many names it joins now. */
  joins: z.number().nullable(),
  /** Null for a rule from a file, whose sender is in the audit log. */
  by: z.string().nullable(),
  reason: z.string(),
});
export type StitchEntry = z.infer<typeof stitchEntry>;

const stitchesOutput = listed.extend({ entries: z.array(stitchEntry) });
export type Stitches = z.infer<typeof stitchesOutput>;

export const STITCHING_QUESTIONS = {
  'loose-ends': {
    about: "Where lineage stops at another system's border, and what to do about it",
    input: looseEndsInput,
    output: looseEndsOutput,
  },
  matches: {
    about: 'Outside names that are likely to be another dataset, with the evidence',
    input: listing,
    output: matchesOutput,
  },
  stitches: {
    about: 'The alias rules, merges and dismissals, newest first',
    input: stitchesInput,
    output: stitchesOutput,
  },
};

const reason = remark.min(1, 'is required').describe('Why. It is kept, with your name');
const renames = z.array(rename).max(MAX_RENAMES).default([]);
const hide = flagInput
  .default(false)
  .describe('For an admin: go on though a grant would lose the outside name');

const mergeInput = z.object({
  name: nameInput.describe('An outside table, topic or path'),
  dataset: nameInput.describe('The dataset that it is, whose name is shown'),
  renames,
  reason,
  hide,
});
export type MergeInput = z.infer<typeof mergeInput>;

const unmergeInput = z.object({ name: nameInput.describe('The outside name that was merged'), reason });
export type UnmergeInput = z.infer<typeof unmergeInput>;

const dismissInput = z.object({
  name: mergeInput.shape.name,
  dataset: nameInput
    .optional()
    .describe('The dataset that it is not; left out, lineage truly ends at the name'),
  reason,
  undo: flagInput.default(false).describe('Take a dismissal back'),
});
export type DismissInput = z.infer<typeof dismissInput>;

const proposedRule = z.object({
  prefix: nameInput.describe('The outside names, such as ORCL.SALES.* or oracle://ORCL/SALES.*'),
  target: nameInput.describe('What they are, such as main.sales.*'),
  renames,
});
export type ProposedRule = z.infer<typeof proposedRule>;

const addRuleInput = proposedRule.extend({ reason, hide });
export type AddRuleInput = z.infer<typeof addRuleInput>;

const withdrawRuleInput = z.object({ prefix: proposedRule.shape.prefix, reason });
export type WithdrawRuleInput = z.infer<typeof withdrawRuleInput>;

export const OUTCOMES = ['joins', 'waits', 'outranked', 'has_evidence', 'in_catalog', 'kept_apart'] as const;

export const previewRow = z.object({
  name: z.string(),
  dataset: z.string(),
  /** `waits` until `dataset` is stored; `outranked` by a merge or a longer prefix. */
  outcome: z.enum(OUTCOMES),
  note: z.string(),
});
export type PreviewRow = z.infer<typeof previewRow>;

const previewOutput = z.object({
  summary: z.string(),
  /** Who would lose sight of an outside name, and which renames find no column. */
  warnings: z.array(z.string()),
  /** Whether adding it takes `hide`. */
  hides: z.boolean(),
  total: z.record(z.enum(OUTCOMES), z.number()),
  /** The first 500. */
  names: z.array(previewRow),
});
export type RulePreview = z.infer<typeof previewOutput>;

const done = z.object({ summary: z.string() });
export type Done = z.infer<typeof done>;

export const STITCHING_OPERATIONS = {
  merge: {
    about: 'Makes an outside name and a dataset one',
    method: 'POST',
    needs: 'declare',
    input: mergeInput,
    output: done,
  },
  unmerge: { about: 'Undoes a merge', method: 'POST', needs: 'declare', input: unmergeInput, output: done },
  dismiss: {
    about: 'Dismisses a suggested match, or a loose end that is a true source or sink',
    method: 'POST',
    needs: 'declare',
    input: dismissInput,
    output: done,
  },
  'preview-rule': {
    about: 'Says what an alias rule would join, and changes nothing',
    method: 'POST',
    needs: 'administer',
    input: proposedRule,
    output: previewOutput,
  },
  'add-rule': {
    about: 'Adds an alias rule, in place of any for that prefix',
    method: 'POST',
    needs: 'administer',
    input: addRuleInput,
    output: done,
  },
  'withdraw-rule': {
    about: 'Withdraws an alias rule',
    method: 'POST',
    needs: 'administer',
    input: withdrawRuleInput,
    output: done,
  },
} as const;
