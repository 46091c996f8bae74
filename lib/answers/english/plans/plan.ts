import { asCode } from '@/lib/answers/describe';
import type { Sentence } from '@/lib/answers/english/sentence';
import type { Times } from '@/lib/answers/english/times';
import type { Part } from '@/lib/answers/shapes/english';
import type { QuestionName } from '@/lib/answers/shapes/questions';
import type { Root } from '@/lib/answers/shapes/trace';
import { nounOf, roleOf } from '@/lib/model/kinds';
import { formatTime, type Instant } from '@/lib/model/time';

/** All that was understood of a question. */
export interface Meant {
  sentence: Sentence;
  times: Times;
  /** None for a question of the whole lakehouse. */
  roots: Root[];
  /** The subject's words, where they are searched for or are a catalog or schema. */
  text?: string;
  className?: string;
}

export type Input = Record<string, string | string[] | number | undefined>;

/** The existing question that answers it, but for its times. */
export interface Plan {
  said: string;
  question: QuestionName;
  input: Input;
  part?: Part;
  /** The page, and its parameters where they are not the input's. */
  page: string;
  view?: Input;
  /** What it makes of a period; without this, it takes none. */
  period?: (since: Instant, days: number) => Input;
  /** The length of the period where none is named. */
  days?: number;
  isTimeless?: boolean;
}

export const asSince = (time: Instant): Input => ({ since: formatTime(time) });

export const isProcess = ({ kind }: Root): boolean => roleOf(kind) === 'process';
export const isDataset = ({ kind }: Root): boolean => roleOf(kind) === 'dataset';

/** A column's dataset. A metric keeps its name, since only its dashboard's address is at hand. */
export const wholeOf = (root: Root): Root =>
  isDataset(root) ? { ...root, name: root.dataset, column: null } : root;

export function called(root: Root): string {
  if (isDataset(root)) return asCode(root.name);
  return `the ${root.column === null ? nounOf(root.kind) : 'metric'} ${asCode(root.label)}`;
}

/** Where the question looks, with a space before it; nothing for the whole lakehouse. */
export function scopeOf({ roots: [root], text }: Meant): string {
  if (root) return ` in ${called(root)}`;
  return text === undefined ? '' : ` in names that hold ${asCode(text)}`;
}
