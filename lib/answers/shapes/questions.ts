import { z } from 'zod';
import { Problem } from '@/lib/model/errors';
import {
  datasetInput,
  datasetOutput,
  evidenceInput,
  evidenceOutput,
  processInput,
  processOutput,
} from './details';
import { DECLARED_QUESTIONS } from './declared';
import { edge, edgesInput, openLineageInput } from './edges';
import { ASK } from './english';
import { HEALTH_QUESTIONS } from './health';
import { impactInput, impactOutput } from './impact';
import { overviewInput, overviewOutput } from './overview';
import { PERSONAL_QUESTIONS } from './personal';
import { PERSONAL_VIEW_QUESTIONS } from './personal-views';
import { EVIDENCE_QUESTIONS } from './personal-evidence';
import { pictureInput, pictureOutput } from './picture';
import { POLICY_QUESTIONS } from './policies';
import { QUALITY_QUESTIONS } from './quality';
import { CHANGES_QUESTIONS } from './changes';
import { CAUSE_QUESTIONS } from './cause';
import { DERIVATION_QUESTIONS } from './derivation';
import { UNUSED_QUESTIONS } from './unused';
import { searchInput, searchOutput } from './search';
import { STEWARD_QUESTIONS } from './stewards';
import { STITCHING_QUESTIONS } from './stitching';
import { traceInput, traceOutput } from './trace';
import { treeInput, treeOutput } from './tree';

/** Every question, once. Routes, commands and the OpenAPI description are made from this. */
export const QUESTIONS = {
  ask: ASK,
  trace: {
    about: 'Everything upstream or downstream of a column or dataset',
    input: traceInput,
    output: traceOutput,
  },
  impact: {
    about: 'What a change or failure would hit, how badly, and whom to tell',
    input: impactInput,
    output: impactOutput,
  },
  search: {
    about: 'Tables, columns, jobs and dashboards by name, tag, owner, comment or expression',
    input: searchInput,
    output: searchOutput,
  },
  picture: {
    about: 'A trace folded into a bounded number of cards',
    input: pictureInput,
    output: pictureOutput,
  },
  tree: { about: 'One level of the catalog tree', input: treeInput, output: treeOutput },
  dataset: { about: "A dataset's schema, writers and readers", input: datasetInput, output: datasetOutput },
  process: { about: 'What a job reads and writes, by run', input: processInput, output: processOutput },
  evidence: { about: 'Who stated an edge, and when', input: evidenceInput, output: evidenceOutput },
  overview: {
    about: 'What the store holds, and how fresh it is',
    input: overviewInput,
    output: overviewOutput,
  },
  ...PERSONAL_QUESTIONS,
  ...POLICY_QUESTIONS,
  ...STEWARD_QUESTIONS,
  ...PERSONAL_VIEW_QUESTIONS,
  ...EVIDENCE_QUESTIONS,
  ...UNUSED_QUESTIONS,
  ...CAUSE_QUESTIONS,
  ...DERIVATION_QUESTIONS,
  ...CHANGES_QUESTIONS,
  ...QUALITY_QUESTIONS,
  ...HEALTH_QUESTIONS,
  ...DECLARED_QUESTIONS,
  ...STITCHING_QUESTIONS,
};

/** Apart from the others, since its answer is too large to hold and comes as a stream. */
export const EDGES = { about: 'Every edge that holds at a time', input: edgesInput, output: z.array(edge) };

export const OPENLINEAGE = {
  about: 'Every edge that holds at a time, or those around a name, as OpenLineage events',
  input: openLineageInput,
  output: z.array(z.looseObject({ eventTime: z.string() }).describe('An OpenLineage run event')),
};

export type QuestionName = keyof typeof QUESTIONS;
export type InputOf<Name extends QuestionName> = z.output<(typeof QUESTIONS)[Name]['input']>;
export type OutputOf<Name extends QuestionName> = z.output<(typeof QUESTIONS)[Name]['output']>;

const TOLD_FAULTS = 10;

/** Checks what a caller sent. A misspelt parameter is refused, since ignoring it would answer another question. */
export function parseInput<Shape extends z.ZodObject>(shape: Shape, input: object): z.output<Shape> {
  const stray = Object.keys(input).find((key) => !Object.hasOwn(shape.shape, key));
  if (stray !== undefined) {
    const known = Object.keys(shape.shape).join(', ') || 'none';
    throw new Problem('bad_input', `"${stray}" is not a parameter here. The parameters are: ${known}.`);
  }
  const result = shape.safeParse(input, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, TOLD_FAULTS)
    .map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  throw new Problem('bad_input', causes.join('; '));
}
