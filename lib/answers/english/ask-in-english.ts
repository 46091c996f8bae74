import type { VisibleLineage } from '@/lib/access/gate';
import type { Asked, AskInput, Reading } from '@/lib/answers/shapes/english';
import { QUESTIONS, type OutputOf, type QuestionName } from '@/lib/answers/shapes/questions';
import { Problem } from '@/lib/model/errors';
import { counted } from '@/lib/model/wording';
import { z } from 'zod';
import { Declined } from './declined';
import { datasetSummary, processSummary } from './details-summary';
import { declined, interpret } from './interpret';

type Ask = <Name extends QuestionName>(
  lineage: VisibleLineage,
  name: Name,
  input: object,
) => Promise<OutputOf<Name>>;

/** For the answers that have no summary of their own. */
const SUMMARIES: { [Name in QuestionName]?: (answer: OutputOf<Name>, part: Reading['part']) => string } = {
  dataset: datasetSummary,
  process: processSummary,
  overview: ({ data }) =>
    data.newest_event === null
      ? 'No lineage is stored yet.'
      : `The newest lineage is of ${data.newest_event}, and the store was last added to at ${data.updated}.`,
  search: ({ results, more }) => `Found ${more ? 'more than ' : ''}${counted(results.length, 'result')}.`,
};

/** The nearest to the limit that a question takes; nothing where it takes none. */
function limitFor(name: QuestionName, limit: number): { limit?: number } {
  const field: z.ZodType | undefined = (QUESTIONS[name].input as z.ZodObject).shape.limit;
  if (!field) return {};
  const { minimum = 0, maximum = limit } = z.toJSONSchema(field, { io: 'input' });
  return { limit: Math.max(minimum, Math.min(limit, maximum)) };
}

async function answered<Name extends QuestionName>(
  ask: Ask,
  lineage: VisibleLineage,
  name: Name,
  { input, part }: Reading,
  limit: number,
): Promise<Pick<Asked, 'answer' | 'summary'>> {
  const answer = await ask(lineage, name, { ...input, ...limitFor(name, limit) });
  return { answer, summary: SUMMARIES[name]?.(answer, part) ?? ('summary' in answer ? answer.summary : '') };
}

/** `ask` is given, since this is one of its answers. */
export async function askInEnglish(lineage: VisibleLineage, input: AskInput, ask: Ask): Promise<Asked> {
  try {
    const asked = await interpret(lineage, input);
    const { reading } = asked;
    if (!reading || !input.answer) return asked;
    return {
      ...asked,
      ...(await answered(ask, lineage, reading.question as QuestionName, reading, input.limit)),
    };
  } catch (error) {
    // The input itself was sound, so what another answer refuses is a question that cannot be answered.
    const isRefusal =
      error instanceof Problem && ['bad_input', 'unknown_name', 'ambiguous_name'].includes(error.code);
    if (error instanceof Declined || isRefusal) return declined(error.message);
    throw error;
  }
}
