import { stitchEntry } from '@/lib/answers/shapes/stitching';
import type { Tables } from '@/lib/server/exports/tabular';

export const STITCHING_TABLES: Tables = {
  'loose-ends': ({ ends }) => ({
    columns: ['system', 'kind', 'name', 'weight', 'finding', 'next_step'],
    pages: [ends.map(({ matches: _, ...end }) => end)],
  }),
  matches: ({ matches }) => ({
    columns: ['name', 'dataset', 'strength', 'evidence'],
    pages: [
      matches.map(({ outside, dataset, strength, evidence }) => ({
        name: outside.name,
        dataset: dataset.name,
        strength,
        evidence: evidence.join('; '),
      })),
    ],
  }),
  stitches: ({ entries }) => ({
    columns: Object.keys(stitchEntry.shape),
    pages: [
      entries.map((entry) => ({
        ...entry,
        renames: entry.renames.map(({ from, to }) => `${from}=${to}`).join(', '),
      })),
    ],
  }),
};
