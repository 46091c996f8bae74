import type { CauseStep } from '@/lib/answers/shapes/cause';
import { formatName } from '@/lib/model/names';
import type { Cells, Tables } from '@/lib/server/exports/tabular';

const pathText = (path: CauseStep[]): string =>
  path.map(({ dataset, column }) => formatName(dataset, column)).join(' -> ');

export const CAUSE_TABLES: Tables = {
  cause: ({ suspects }) => ({
    columns: [
      ...['rank', 'dataset', 'kind', 'began', 'ended', 'standing', 'connection', 'symptom_of', 'summary'],
      ...['process', 'run', 'url', 'owner', 'path'],
    ],
    pages: [
      suspects.map(({ dataset, symptom_of, trouble, change, path, url, ...rest }) => ({
        ...rest,
        dataset: dataset.name,
        kind: trouble?.kind ?? change?.kind ?? null,
        symptom_of: symptom_of?.rank ?? null,
        process: trouble?.process?.name ?? null,
        run: trouble?.run?.id ?? null,
        url: trouble?.run?.url ?? url,
        path: pathText(path),
      })),
    ],
  }),
  provenance: ({ datasets }) => ({
    columns: ['depth', 'dataset', 'fed', 'process', 'label', 'written', 'run', 'state', 'url'],
    pages: [
      datasets.flatMap(({ depth, dataset, fed, writes }): Cells[] => {
        const place = { depth, dataset: dataset.name, fed: fed?.name ?? null };
        if (writes.length === 0) return [place];
        return writes.map(({ process, written, run, statement }) => ({
          ...place,
          process: process.name,
          label: process.label,
          written,
          run: run?.id ?? null,
          state: run?.state ?? null,
          url: run?.url ?? statement?.url ?? null,
        }));
      }),
    ],
  }),
};
