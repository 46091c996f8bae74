import path from 'node:path';
import type { Attribute, Facts, Flow, Write } from '@/lib/model/facts';
import { shortHash } from '@/lib/model/hash';
import { EDGE_KINDS, type EdgeKind } from '@/lib/model/kinds';
import { isDatasetName } from '@/lib/model/names';
import type { Instant } from '@/lib/model/time';
import { needsAll, type Signature } from '@/lib/sources/files/signature';
import { definitionWrite } from '@/lib/sources/source';
import { type DeclaredEdge, noteAttributes } from './notes';
import { nameIn, NAMES_COLUMNS, orNull, type Cells } from './rows';

export const DECLARED_EDGES: Signature<'declared_edges'> = {
  format: 'declared_edges',
  marks: ['source_dataset', 'target_dataset', 'source_column target_column'],
  columns: {
    source_dataset: ['source_table'],
    source_column: [],
    target_dataset: ['target_table'],
    target_column: [],
    kind: [],
    author: ['declared_by'],
    reason: [],
  },
  telling: NAMES_COLUMNS,
  lacks: needsAll('source_dataset', 'target_dataset'),
};

const SHAPES: Record<EdgeKind, string> = {
  direct: 'joins two datasets, and has both columns',
  indirect: 'joins two datasets, and has a source_column but no target_column',
  table: 'joins two datasets, and has no columns',
  read: 'ends at a process or consumer, such as dashboard://7/sales, and has no target_column',
};

function kindOf({ sourceColumn, target, targetColumn }: Omit<Flow, 'kind'>): EdgeKind | undefined {
  if (!isDatasetName(target)) return targetColumn === null ? 'read' : undefined;
  if (sourceColumn === null) return targetColumn === null ? 'table' : undefined;
  return targetColumn === null ? 'indirect' : 'direct';
}

function statedKind(cells: Cells): EdgeKind | undefined {
  const text = orNull(cells('kind'));
  const kind = EDGE_KINDS.find((known) => known === text?.toLowerCase());
  if (text !== null && !kind)
    throw new Error(`kind ${JSON.stringify(text)} is none of ${EDGE_KINDS.join(', ')}.`);
  return kind;
}

export function readEdge(cells: Cells): DeclaredEdge {
  const stated = statedKind(cells);
  const source = nameIn(cells, 'source_dataset');
  if (!isDatasetName(source))
    throw new Error(`source_dataset ${source} is a process or consumer, not a dataset.`);
  const ends = {
    source,
    sourceColumn: orNull(cells('source_column')),
    target: nameIn(cells, 'target_dataset'),
    targetColumn: orNull(cells('target_column')),
    transform: null,
  };
  const kind = kindOf(ends);
  if (stated && stated !== kind) throw new Error(`an edge of kind ${stated} ${SHAPES[stated]}.`);
  const [author, reason] = [orNull(cells('author')), orNull(cells('reason'))];
  if (kind) return { kind, ...ends, ...(author && { author }), ...(reason && { reason }) };
  throw new Error(
    isDatasetName(ends.target)
      ? 'target_column is set, but source_column is empty.'
      : `a read ${SHAPES.read}.`,
  );
}

export function declarationName(realPath: string): string {
  return `declared://file/${shortHash(realPath, 16)}`;
}

/** One version of a file, which replaces all that the file at that path said before. */
export function declaration(
  realPath: string,
  flows: Flow[],
  at: Instant,
  revision: number,
): { write: Write; label: Attribute } {
  const process = declarationName(realPath);
  return {
    write: { ...definitionWrite(process, flows, at, 'declared'), revision },
    label: { node: process, name: 'label', value: path.basename(realPath), at },
  };
}

/** The same of a CSV file, with its authors and reasons. `by` imports it. */
export function declaredFileFacts(
  identity: string,
  edges: DeclaredEdge[],
  at: Instant,
  revision: number,
  by?: string,
): Pick<Facts, 'writes' | 'attributes'> {
  const { write, label } = declaration(identity, edges, at, revision);
  return { writes: [write], attributes: [label, ...noteAttributes(write.process, edges, at, by)] };
}
