/** Flows as a catalog records them: which column feeds which, with no word of how. */
import type { Flow, Write } from '@/lib/model/facts';
import { shortHash } from '@/lib/model/hash';

export function datasetFlow(kind: Flow['kind'], source: string | null, target: string): Flow {
  return { kind, source, sourceColumn: null, target, targetColumn: null, transform: null };
}

export function columnFlow(
  kind: 'direct' | 'indirect' | 'read',
  source: string,
  sourceColumn: string,
  target: string,
  targetColumn: string | null = null,
): Flow {
  return { kind, source, sourceColumn, target, targetColumn, transform: null };
}

export function digestOfFlows(flows: Flow[]): string {
  return shortHash(JSON.stringify(flows), 16);
}

/** A part of a definition. It ends nothing, and has a key of its own so that no other part takes its place. */
export function partialWrite(write: Write): Write {
  return { ...write, key: `${write.key} ${digestOfFlows(write.flows)}`, replaces: false };
}
