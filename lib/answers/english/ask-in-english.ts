import type { VisibleLineage } from '@/lib/access/gate';
import { failingSummary, piiSummary, unusedSummary } from '@/lib/answers/narrowed-summary';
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

/** For the answers that have no summary of their own, or one that does not answer the reading. */
const SUMMARIES: { [Name in QuestionName]?: (answer: OutputOf<Name>, reading: Reading) => string } = {
  dataset: (answer, { part }) => datasetSummary(answer, part),
  process: (answer, { part }) => processSummary(answer, part),
  failing: (answer, { input }) => {
    const jobs =
      answer.total_processes > 0
        ? `The latest run of ${counted(answer.total_processes, 'job')} failed. `
        : '';
    return jobs + failingSummary(answer, input);
  },
  unused: (answer, { input }) => unusedSummary(answer, input),
  pii: (answer, { input }) => piiSummary(answer, input),
  provenance: ({ summary, datasets }) => {
    const written = datasets.find(({ depth }) => depth === 0)?.writes[0]?.written;
    return written ? `${summary} It was last written at ${written}.` : summary;
  },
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
  // The summary of a provenance needs its first row.
  return { limit: Math.max(minimum, Number(name === 'provenance'), Math.min(limit, maximum)) };
}

async function answered<Name extends QuestionName>(
  ask: Ask,
  lineage: VisibleLineage,
  name: Name,
  reading: Reading,
  limit: number,
): Promise<Pick<Asked, 'answer' | 'summary'>> {
  const answer = await ask(lineage, name, { ...reading.input, ...limitFor(name, limit) });
  return {
    answer,
    summary: SUMMARIES[name]?.(answer, reading) ?? ('summary' in answer ? answer.summary : ''),
  };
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
