import { z } from 'zod';
import { atInput, countInput, flagInput, nameInput, nodeRef, stamp } from './common';
import { edge } from './edges';
import { remark } from './stewards';

export const MAX_PAIRED = 1000;
export const MAX_TITLE = 100;
const MAX_COLUMN = 255;

const oneLine = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(most, `must be at most ${most} characters`)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not hold control characters');

const endInput = oneLine(nameInput.maxLength ?? Infinity).min(1, 'is required');
const nameOfOne = nameInput.describe('A declaration, such as declared://app/3f9a0c12b7e4');
const revision = countInput
  .min(1)
  .describe('The revision that you saw. If there is a later one, nothing is changed');

export const declareInput = z.object({
  source: endInput.describe('A dataset: catalog.schema.table, a path or a URI'),
  target: endInput.describe('A dataset, or what reads the source, such as model://risk/churn'),
  columns: z
    .array(z.object({ source: oneLine(MAX_COLUMN).min(1), target: oneLine(MAX_COLUMN).nullish() }))
    .max(MAX_PAIRED, `must be at most ${MAX_PAIRED}`)
    .default([])
    .describe('Source columns, each with the column that it flows to, if any. None if they are unknown'),
  title: oneLine(MAX_TITLE).optional().describe('What carries the data, such as a connector or a function'),
  reason: remark.min(1, 'is required').describe('Why. Whoever sees both ends can read it'),
});
export type DeclareInput = z.infer<typeof declareInput>;

const editInput = declareInput.extend({ name: nameOfOne, revision });

const withdrawInput = z.object({ name: nameOfOne, revision, reason: declareInput.shape.reason });

const undoInput = z.object({
  name: nameOfOne,
  revision,
  to: countInput.optional().describe('The revision to go back to; the one before if left out'),
  reason: remark.optional().describe('Why'),
});

const changed = z.object({ summary: z.string(), name: z.string(), revision: z.number() });
export type DeclarationChanged = z.infer<typeof changed>;

const change = { method: 'POST', needs: 'declare', output: changed } as const;

export const DECLARED_OPERATIONS = {
  declare: { ...change, about: 'Declares lineage that nothing records', input: declareInput },
  'edit-declaration': { ...change, about: 'Replaces all that a declaration says', input: editInput },
  'withdraw-declaration': {
    ...change,
    about: "Ends a declaration's or a file's edges",
    input: withdrawInput,
  },
  'undo-declaration': {
    ...change,
    about: 'Takes back the last change to a declaration, as a new revision',
    input: undoInput,
  },
} as const;

const text = z.string().nullable();

/** What one revision of a declaration from the app says, in its author's spelling. */
export const claim = z.object({
  title: text,
  source: z.string(),
  target: z.string(),
  columns: z.array(z.object({ source: z.string(), target: text })),
  author: z.string(),
  reason: z.string(),
});
export type Claim = z.infer<typeof claim>;

export const revisionRow = z.object({
  revision: z.number(),
  action: z.enum(['declared', 'edited', 'withdrawn', 'restored', 'imported']),
  restores: z.number().nullable(),
  by: text,
  reason: text,
  /** Null while it is withdrawn, and for a file. */
  claim: claim.nullable(),
});
export type Revision = z.infer<typeof revisionRow>;

export const declarationRow = z.object({
  name: z.string(),
  label: z.string(),
  from: z.enum(['app', 'file']),
  state: z.enum(['standing', 'withdrawn']),
  /** Of a file, only where it joins just two. */
  source: nodeRef.nullable(),
  target: nodeRef.nullable(),
  /** How many pairs of a source and a target it joins. */
  pairs: z.number(),
  /** Of a file, the first few that its rows credit. */
  authors: z.array(z.string()),
  reason: text,
  changed_by: text,
  changed_at: z.string(),
  revision: z.number(),
});
export type DeclarationRow = z.infer<typeof declarationRow>;

const listing = z.object({
  at: atInput,
  limit: countInput.max(1000).default(100).describe('List at most this many; the totals stay exact'),
  offset: countInput.default(0).describe('Skip this many'),
});

const declarationsInput = listing.extend({
  node: nameInput.optional().describe('Only those that name this dataset or consumer'),
  filter: z.string().max(200).optional().describe('Only those with this in a name, an author or the reason'),
  withdrawn: flagInput.default(false).describe('Also list those that are withdrawn'),
});
export type DeclarationsInput = z.infer<typeof declarationsInput>;

const declarationsOutput = stamp.extend({
  summary: z.string(),
  matched: z.number(),
  /** The last changed first. */
  declarations: z.array(declarationRow),
});
export type Declarations = z.infer<typeof declarationsOutput>;

const declarationInput = listing.extend({
  node: nameOfOne,
  limit: listing.shape.limit.describe('List the edges of at most this many pairs of a source and a target'),
});
export type DeclarationInput = z.infer<typeof declarationInput>;

export const note = z.object({ author: text, reason: text });
export type Note = z.infer<typeof note>;

export const notedEdge = edge.extend(note.shape);

const declarationOutput = stamp.extend({
  declaration: declarationRow,
  edges: z.array(notedEdge),
  /** Newest first, and only the last 200. */
  history: z.array(revisionRow.extend({ at: z.string() })),
});
export type Declaration = z.infer<typeof declarationOutput>;

export const DECLARED_QUESTIONS = {
  declarations: {
    about: 'What is declared in the app and in CSV files, by whom and why',
    input: declarationsInput,
    output: declarationsOutput,
  },
  declaration: {
    about: "A declaration's edges and history",
    input: declarationInput,
    output: declarationOutput,
  },
};
