/** Reads a YAML file of settings into a shape, and refuses a faulty one with its line. */
import { readFileSync } from 'node:fs';
import { isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { messageOf, Problem } from './errors';
import { inWords } from './wording';

/** YAML gives an empty text for a key with nothing after it. */
export const orNothing = (value: unknown): unknown => value || {};

/** One value will do for a list of one. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.infer<Item>[]> {
  return z.preprocess((value) => [value || []].flat(), z.array(item)).default([]);
}

export function mapOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const error = `must have only the keys ${inWords.format(Object.keys(shape))}`;
  return z.preprocess(orNothing, z.strictObject(shape, error));
}

/** `title` starts a refusal, as in "The access file a.yaml". */
export function readSettingsFile(file: string, title: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new Problem('bad_input', `${title} cannot be read: ${messageOf(error)}`);
  }
}

export function parseYaml<Shape extends z.ZodType>(
  text: string,
  shape: Shape,
  title: string,
): z.infer<Shape> {
  const refusal = (cause: string): Problem => new Problem('bad_input', title + cause);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): string => `, line ${lineCounter.linePos(offset).line}`;
  // Every value stays text, or a name such as 007 or 1e3 would become a number.
  const document = parseDocument(text, { lineCounter, schema: 'failsafe', prettyErrors: false });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const advice = fault.code === 'BAD_ALIAS' ? ' Write * in quotes.' : '';
    throw refusal(`${lineAt(fault.pos[0])}: ${fault.message}.${advice}`);
  }
  let content: unknown;
  try {
    content = document.toJS();
  } catch (error) {
    throw refusal(`: ${messageOf(error)}`);
  }

  const result = shape.safeParse(content, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  // A misspelt key is the cause of the one that is missing.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const node = path.map((_, cut) => document.getIn(path.slice(0, path.length - cut), true)).find(isNode);
  const keys = path.filter((key) => typeof key === 'string').join(' > ');
  throw refusal(`${lineAt(node?.range?.[0] ?? 0)}${keys && `, at ${keys}`}: ${issue.message}.`);
}
