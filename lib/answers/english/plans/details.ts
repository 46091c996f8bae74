/** Questions that a part of a dataset's or a job's details answers. */
import type { Part } from '@/lib/answers/shapes/english';
import type { Root } from '@/lib/answers/shapes/trace';
import { called, isDataset, wholeOf, type Plan } from './plan';

const SAID: Record<Part, (root: Root) => string> = {
  writers: (root) => `What writes to ${called(root)}`,
  readers: (root) => `What reads ${called(root)}`,
  reads: (root) => `What ${called(root)} reads`,
  writes: (root) => `What ${called(root)} writes`,
  runs: (root) => `The runs of ${called(root)}`,
  owner: (root) => `The owner of ${called(wholeOf(root))}`,
  tags: (root) => `The tags of ${called(root)}`,
  columns: (root) => `The ${root.column === null ? 'columns' : 'type'} of ${called(root)}`,
  all: (root) => `The details of ${called(root)}`,
};

export function details(root: Root, asked: Part): Plan {
  const question = isDataset(root) ? 'dataset' : 'process';
  const part = question === 'process' && (asked === 'tags' || asked === 'columns') ? 'all' : asked;
  const input = { node: root.name };
  return {
    said: SAID[part](root),
    question,
    input,
    part,
    page: `/${question}`,
    view: { node: root.dataset },
  };
}
