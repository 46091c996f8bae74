import { z } from 'zod';
import { SEVERITIES } from '@/lib/model/kinds';
import { MAX_NAME_LENGTH, splitParts } from '@/lib/model/names';
import { project } from '@/lib/sources/dbt/project';
import { sqlDefaults } from '@/lib/sources/sql/defaults';
import { gap, nameInput, nodeRef, stamp } from './common';
import { impactOutput, step } from './impact';
import { violation, violationsOutput } from './policies';

export const MAX_CHECKED_FILES = 2000;
/** Of all the files together. */
export const MAX_CHECKED_CHARACTERS = 10_000_000;
const MAX_CHECKED_PROJECTS = 20;
const MAX_ACKNOWLEDGEMENTS = 10_000;
const MAX_REASON_LENGTH = 1000;
const MAX_POLICY_CHARACTERS = 2_000_000;

const change = z.enum(['drop', 'rename', 'retype']);

/** It covers one change of one name, while that has no more dependants than it says. */
export const acknowledgement = z
  .strictObject({
    name: nameInput.refine((text) => splitParts(text) !== undefined, 'must be a table, column or field'),
    change,
    to: z.string().trim().min(1).optional().describe('The new name or type'),
    dependants: z.number().int().min(1),
    reason: z.string().trim().min(1, 'must say why the change may go ahead').max(MAX_REASON_LENGTH),
  })
  .refine((entry) => (entry.change === 'drop') === (entry.to === undefined), {
    path: ['to'],
    message: 'is required for a rename or a retype, and for nothing else',
  });
export type Acknowledgement = z.infer<typeof acknowledgement>;

const checkInput = sqlDefaults
  .extend({
    files: z
      .array(z.strictObject({ path: z.string().min(1).max(MAX_NAME_LENGTH), text: z.string() }))
      .max(MAX_CHECKED_FILES)
      .refine(
        (files) => files.reduce((sum, { text }) => sum + text.length, 0) <= MAX_CHECKED_CHARACTERS,
        `may hold ${MAX_CHECKED_CHARACTERS} characters in all`,
      )
      .default([])
      .describe('The changed SQL; a path is only a label'),
    projects: z
      .array(project.extend({ path: z.string().min(1).max(MAX_NAME_LENGTH) }))
      .max(MAX_CHECKED_PROJECTS)
      .default([])
      .describe('Whole dbt projects, as `headwater check` reads them from their manifests'),
    acknowledged: z.array(acknowledgement).max(MAX_ACKNOWLEDGEMENTS).default([]),
    policies: z
      .string()
      .max(MAX_POLICY_CHARACTERS)
      .optional()
      .describe("A policy file to use instead of the server's. It takes the data folder's token"),
  })
  .refine(({ files, projects }) => files.length + projects.length > 0, {
    path: ['files'],
    message: 'must hold a file, unless there are projects',
  });
export type CheckInput = z.infer<typeof checkInput>;

const where = z.object({ file: z.string(), line: z.number() });
export type Where = z.infer<typeof where>;

const dependant = nodeRef.extend({
  /** `statement` where no edge shows the use, but only SQL. */
  via: step.shape.via.unwrap(),
  /** It reads the table, and which columns is unknown. */
  possible: z.boolean(),
  /** The first few of its columns that take the value. */
  columns: z.array(z.string()),
  owner: z.string().nullable(),
  /** Where the checked SQL still uses what changes. */
  still_used: where.nullable(),
});
export type Dependant = z.infer<typeof dependant>;

/** What the files together do to a table, or to one column or field of it. */
const schemaChange = where.extend({
  name: z.string(),
  dataset: z.string(),
  column: z.string().nullable(),
  field: z.string().nullable(),
  change,
  /** The type before a retype, if it is known. */
  from: z.string().nullable(),
  to: z.string().nullable(),
  conditional: z.boolean(),
  /** Dependants that the same files drop, or rewrite so that they do without it. */
  mended: z.number(),
});
export type CheckedChange = z.infer<typeof schemaChange>;

const finding = schemaChange.extend({
  kind: z.literal('breaking_change'),
  /** `hidden` ones are in the total, and never listed. */
  total: z.number(),
  hidden: z.number(),
  dependants: z.array(dependant),
  /** The reason given, if an acknowledgement covers it. */
  acknowledged: z.string().nullable(),
});
export type Finding = z.infer<typeof finding>;

const unchecked = where.extend({ message: z.string() });
export type Unchecked = z.infer<typeof unchecked>;

const reach = impactOutput.pick({ change: true, summary: true, total: true }).extend({
  consumers: z.array(nodeRef.extend({ severity: z.enum(SEVERITIES) })),
  owners: z.array(z.string()),
});
export type Reach = z.infer<typeof reach>;

/** `file` and `line` are of the statement that brings the data. */
const addedViolation = where.extend({
  ...violation.omit({ status: true, path: true, owner: true, exception: true }).shape,
  /** The statement's source; or, where it is `downstream`, the changed column that live lineage takes it from. */
  from: z.string().nullable(),
  downstream: z.boolean(),
});
export type AddedViolation = z.infer<typeof addedViolation>;

const checkedPolicies = z.object({
  total: violationsOutput.shape.total,
  /** The first thousand, by standing. */
  added: z.array(addedViolation),
  /** Apart from the others, since their examples may tell of personal data. */
  gaps: z.array(gap),
});
export type CheckedPolicies = z.infer<typeof checkedPolicies>;

const checkOutput = stamp.extend({
  /** `fail` with a finding that is not acknowledged, or a violation added; else `incomplete` with anything `unchecked`. */
  verdict: z.enum(['pass', 'fail', 'incomplete']),
  summary: z.string(),
  files: z.number(),
  findings: z.array(finding),
  without_dependants: z.array(schemaChange),
  /** Null where none are set. */
  policies: checkedPolicies.nullable(),
  /** SQL that may hold a breaking change or a violation, for all that can be told. */
  unchecked: z.array(unchecked),
  /** All that lies downstream of the open findings, in the lineage as it is. */
  impact: z.array(reach),
  stale_acknowledgements: z.array(z.object({ name: z.string(), change, message: z.string() })),
});
export type Check = z.infer<typeof checkOutput>;

/** Apart from the other questions, since its input is a body. */
export const CHECK = {
  about:
    'Whether changed SQL or dbt models drop, rename or retype a column that has dependants, or break a policy. Stores nothing',
  input: checkInput,
  output: checkOutput,
};
