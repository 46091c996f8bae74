import type { VisibleLineage } from '@/lib/access/gate';
import { dataset } from './dataset';
import { DECLARED_ANSWERS } from './declared/answers';
import { askInEnglish } from './english/ask-in-english';
import { evidence } from './evidence';
import { HEALTH_ANSWERS } from './health/answers';
import { impact } from './impact/impact';
import { overview } from './overview';
import { PERSONAL_ANSWERS } from './personal/answers';
import { picture } from './picture';
import { processDetails } from './process';
import { QUALITY_ANSWERS } from './quality/answers';
import { CHANGES_ANSWERS } from './changes/answers';
import { CAUSE_ANSWERS } from './cause/answers';
import { DERIVATION_ANSWERS } from './derivation/answers';
import { UNUSED_ANSWERS } from './unused/answers';
import { search } from './search';
import { parseInput, QUESTIONS, type InputOf, type OutputOf, type QuestionName } from './shapes/questions';
import { STITCHING_ANSWERS } from './stitching/answers';
import { trace } from './trace';
import { tree } from './tree';

const ANSWERS: {
  [Name in QuestionName]: (lineage: VisibleLineage, input: InputOf<Name>) => Promise<OutputOf<Name>>;
} = {
  ask: (lineage, input) => askInEnglish(lineage, input, ask),
  trace,
  impact,
  search,
  picture,
  tree,
  dataset,
  process: processDetails,
  evidence,
  overview,
  ...PERSONAL_ANSWERS,
  ...UNUSED_ANSWERS,
  ...CAUSE_ANSWERS,
  ...DERIVATION_ANSWERS,
  ...CHANGES_ANSWERS,
  ...QUALITY_ANSWERS,
  ...HEALTH_ANSWERS,
  ...DECLARED_ANSWERS,
  ...STITCHING_ANSWERS,
};

export async function ask<Name extends QuestionName>(
  lineage: VisibleLineage,
  name: Name,
  input: object,
): Promise<OutputOf<Name>> {
  return ANSWERS[name](lineage, parseInput(QUESTIONS[name].input, input) as InputOf<Name>);
}
