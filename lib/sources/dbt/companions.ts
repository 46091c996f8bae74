/** Reads `catalog.json` and `run_results.json`, whose ids mean nothing without a manifest. */
import { z } from 'zod';
import type { Instant } from '@/lib/model/time';
import type { Head } from '@/lib/sources/files/text';
import { metadata, optionalText, parsed, readArtifact, time } from './artifacts';

export interface CatalogColumn {
  name: string;
  type?: string;
  comment?: string;
}

export interface Result {
  status: string;
  startedAt?: Instant;
  endedAt?: Instant;
  sql?: string;
}

interface Companion<Entry> {
  generatedAt: Instant;
  invocation?: string;
  /** By the node's id. */
  entries: Map<string, Entry>;
}

export type Catalog = Companion<CatalogColumn[]>;
export type RunResults = Companion<Result> & {
  /** False after `compile` or `docs generate`, which report success for what they only compiled. */
  hasRun: boolean;
};

const RUNNING_COMMANDS = ['build', 'run', 'test', 'seed', 'snapshot', 'retry'];

const catalogEntry = z.object({
  columns: z.record(
    z.string(),
    z.object({ name: z.string().min(1), index: z.number(), type: optionalText, comment: optionalText }),
  ),
});

/** Not its message, which may quote the data. */
const resultEntry = z.object({
  unique_id: z.string(),
  status: z.string(),
  timing: z.array(z.object({ started_at: time.nullish(), completed_at: time.nullish() })).nullish(),
  compiled_code: optionalText,
});

function stampOf(stated: unknown): Omit<Companion<never>, 'entries'> {
  const { generated_at, invocation_id } = parsed(metadata, stated, 'metadata');
  return { generatedAt: generated_at, invocation: invocation_id };
}

export async function readCatalog(head: Head, hold: (characters: number) => void): Promise<Catalog> {
  const entries: Catalog['entries'] = new Map();
  function read(value: unknown, id: string): void {
    const all = Object.values(parsed(catalogEntry, value, id).columns).sort((a, b) => a.index - b.index);
    // BigQuery lists a struct's fields beside it.
    const names = new Set(all.map(({ name }) => name));
    const columns = all.filter(({ name }) => !name.includes('.') || !names.has(name.split('.', 1)[0]));
    hold(JSON.stringify(columns).length);
    if (columns.length > 0) entries.set(id, columns);
  }
  const small = await readArtifact(head, { nodes: read, sources: read });
  return { ...stampOf(small.metadata), entries };
}

export async function readRunResults(head: Head, hold: (characters: number) => void): Promise<RunResults> {
  const entries: RunResults['entries'] = new Map();
  const small = await readArtifact(head, {
    results(value, place) {
      const { unique_id, status, timing, compiled_code } = parsed(resultEntry, value, `results.${place}`);
      const result = {
        status,
        startedAt: timing?.at(0)?.started_at ?? undefined,
        endedAt: timing?.at(-1)?.completed_at ?? undefined,
        sql: unique_id.startsWith('test.') ? undefined : compiled_code,
      };
      hold(JSON.stringify(result).length);
      entries.set(unique_id, result);
    },
  });
  const { which } = parsed(z.object({ which: z.string() }), small.args, 'args');
  return { ...stampOf(small.metadata), entries, hasRun: RUNNING_COMMANDS.includes(which) };
}
