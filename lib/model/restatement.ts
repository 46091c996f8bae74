import type { EdgeKind, Transform } from './kinds';
import type { Instant } from './time';

export interface RestatedDataset {
  /** With its metastore where that is not the home one, or a placeholder. */
  name: string;
  /** The workspace in which a table of the home metastore opens, if that is known. */
  host?: string;
  columns: string[];
}

export interface RestatedEdge {
  kind: EdgeKind;
  source: RestatedDataset;
  sourceColumn: string | null;
  targetColumn: string | null;
  transform: Transform | null;
}

/** The edges that one process gives one dataset or reader at a time, as an export hands them on. */
export interface Restatement {
  at: Instant;
  process: string;
  label?: string;
  /** The edges are the process's definition, and end with its next version. */
  defines: boolean;
  /** A dataset, or the name of the process or consumer that reads. */
  target: RestatedDataset | string;
  /** By source. */
  edges: RestatedEdge[];
}
