/** Which questions an agent is offered, and what each takes. */
import { z } from 'zod';
import { CHECK } from '@/lib/answers/shapes/check';
import { countInput } from '@/lib/answers/shapes/common';
import { QUESTIONS, type QuestionName } from '@/lib/answers/shapes/questions';
import { DEFAULT_LIMIT, MAX_LIMIT } from './bounds';

/** These only serve to draw a page. */
const NOT_OFFERED = {
  picture: 'cards for the canvas; trace has the nodes',
  badges: 'the badges on those cards; quality has each with its reasons',
  'pii-marks': 'the marks on those cards; pii has the findings',
  late: 'the banner over a frozen link',
} satisfies Partial<Record<QuestionName, string>>;

export type AnswerName = Exclude<QuestionName, keyof typeof NOT_OFFERED> | 'check';

interface Tool {
  about: string;
  input: z.ZodObject;
}

/** Of a question's own default and maximum, each holds where it is the lower. */
function withBoundedLimit(question: Tool): Tool {
  const own: z.ZodType | undefined = question.input.shape.limit;
  if (!own) return question;
  const { minimum = 0, maximum = Infinity } = z.toJSONSchema(own);
  const limit = countInput
    .min(minimum)
    .max(Math.min(maximum, MAX_LIMIT))
    .default(Math.min(Number(own.parse(undefined) ?? Infinity), DEFAULT_LIMIT))
    .describe(own.description ?? '');
  return { ...question, input: z.object({ ...question.input.shape, limit }) };
}

/** A dbt project takes the command to read it, and policies and acknowledgements are people's to give. */
const { files, catalog, schema, variables } = CHECK.input.shape;
const sqlToCheck = z.object({
  files: files.unwrap().describe(files.description ?? ''),
  catalog,
  schema,
  variables,
});

const offered = Object.fromEntries(
  Object.entries<Tool>(QUESTIONS)
    .filter(([name]) => !(name in NOT_OFFERED))
    .map(([name, question]) => [name, withBoundedLimit(question)]),
) as Record<Exclude<AnswerName, 'check'>, Tool>;

const ANSWERING_TOOLS: Record<AnswerName, Tool> = {
  ...offered,
  check: { about: CHECK.about, input: sqlToCheck },
};

export const READ_MORE = {
  about: 'The rest of a list or text that a reply had no room for, where its left_out says so',
  input: z.object({
    tool: z.enum(Object.keys(ANSWERING_TOOLS) as AnswerName[]).describe('The tool that gave the reply'),
    arguments: z.looseObject({}).default({}).describe('The arguments that it was given'),
    path: z.string().min(1).max(500).describe('The path that left_out gives, such as columns'),
    from: countInput.default(0).describe('Skip this many entries or characters'),
  }),
};

export type ToolName = AnswerName | 'read-more';
export const TOOLS: Record<ToolName, Tool> = { ...ANSWERING_TOOLS, 'read-more': READ_MORE };
