import { parseInput, type QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { fit } from './fit';
import { leftByCut, leftOutOf, partAt, type LeftOut, type Paging } from './left-out';
import { READ_MORE, TOOLS, type AnswerName, type ToolName } from './tools';

/** All that an agent can reach. */
export interface Answerer {
  ask(name: QuestionName, input: object): Promise<object>;
  check(input: object): Promise<object>;
}

export type ToolReply = Record<string, unknown> & { left_out: LeftOut[] };

/** Some models send null for each parameter that they leave out. */
const withoutNulls = (sent: object): object =>
  Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null));

/** The limit goes into the question, so that no more is listed than could be sent. */
async function answerOf(answerer: Answerer, name: AnswerName, sent: object): Promise<[object, Paging]> {
  const input = withoutNulls(sent);
  const { limit, offset }: Paging = parseInput(TOOLS[name].input, input);
  const asked = { ...input, ...(limit !== undefined && { limit }) };
  return [await (name === 'check' ? answerer.check(asked) : answerer.ask(name, asked)), { limit, offset }];
}

async function readMore(answerer: Answerer, sent: object): Promise<ToolReply> {
  const { tool, arguments: input, path, from } = parseInput(READ_MORE.input, withoutNulls(sent));
  const [answer, paging] = await answerOf(answerer, tool, input);
  const whole = partAt(answer, path);
  if (typeof whole !== 'string' && !Array.isArray(whole))
    throw new Problem('bad_input', `That answer has no list or text at ${path}.`);
  const pastLimit = leftOutOf(tool, answer, paging, []).find((note) => note.path === path);
  return fit({ part: whole.slice(from) }, ({ part }, cuts) => {
    const notes = cuts.map(({ path: [, index, ...within], ...cut }) =>
      index === undefined
        ? leftByCut({ ...cut, path: [path] }, from)
        : leftByCut({ ...cut, path: [path, from + Number(index), ...within] }),
    );
    // The end of the answer's list need not be the end of all there is.
    if (pastLimit && from + part.length >= whole.length) notes.push({ ...pastLimit, listed: part.length });
    return { part, left_out: notes };
  });
}

export async function callTool(answerer: Answerer, name: ToolName, sent: object): Promise<ToolReply> {
  if (name === 'read-more') return readMore(answerer, sent);
  const [answer, paging] = await answerOf(answerer, name, sent);
  return fit(answer, (kept, cuts) => ({ left_out: leftOutOf(name, answer, paging, cuts), ...kept }));
}
