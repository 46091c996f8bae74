import type { Asked, Reading } from '@/lib/answers/shapes/english';

type Label = { question: string; input: Record<string, unknown> };

/** A question with each reading that answers it, or the names to choose from, or that it must be declined. */
export interface Labelled {
  q: string;
  expect: 'declined' | { choices: string[] } | Label[];
}

const DAYS = ['since', 'at', 'from'];
/** These narrow an answer, so a reading may have one only if its label does. */
const NARROWING = [...DAYS, 'node', 'class', 'status', 'depth', 'filter', 'catalog', 'kind', 'days'];

function spelt(key: string, value: unknown) {
  const values = [value ?? []].flat().map((each) => String(each).toLowerCase());
  return values
    .map((each) => (DAYS.includes(key) ? each.slice(0, 10) : each))
    .sort()
    .join();
}

function fits({ question, input }: Reading, label: Label) {
  const keys = [...Object.keys(label.input), ...NARROWING];
  return (
    question === label.question &&
    keys.every((key) => spelt(key, input[key]) === spelt(key, label.input[key]))
  );
}

/** A needless choice counts as declined, since it is no answer. */
export function judge(
  { expect }: Labelled,
  { status, reading, choices }: Asked,
): 'right' | 'declined' | 'wrong' {
  if (reading)
    return Array.isArray(expect) && expect.some((label) => fits(reading, label)) ? 'right' : 'wrong';
  if (expect === 'declined') return status === 'declined' ? 'right' : 'declined';
  const offered = choices.map(({ name }) => name);
  return !Array.isArray(expect) &&
    status === 'ambiguous' &&
    expect.choices.every((name) => offered.includes(name))
    ? 'right'
    : 'declined';
}
