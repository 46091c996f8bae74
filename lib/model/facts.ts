/** What a source hands to the store. Names are spelled as `names.ts` reads them; the store folds them. */
import type { DeclaredAttribute } from './declared';
import type { EdgeKind, Origin, RunState, Transform } from './kinds';
import type { Tag } from './tags';
import type { Stitch } from './stitch';
import type { Instant } from './time';

export interface Flow {
  /**
   * `write`: the target was written, from no known source.
   * `unpaired`: the run read the source, but does not say which of its outputs that fed. Its target is the process.
   * `unexplained`: a statement with gaps may pass on more of the source than its column edges say.
   * `derived`, or with gaps `partly_derived`: it carries the `derivation` of the target.
   */
  kind: EdgeKind | 'write' | 'unpaired' | 'unexplained' | 'derived' | 'partly_derived';
  /** Null for `write` and for a derivation. */
  source: string | null;
  sourceColumn: string | null;
  target: string;
  targetColumn: string | null;
  transform: Transform | null;
  /** A `Derivation` as JSON, which takes a fraction of its objects' memory. */
  derivation?: string;
}

/** All that one run wrote to one dataset, or all that one version of a file declares. */
export interface Write {
  origin: Origin;
  /** What a replacement ends the edges of: the dataset written, or for a declaration its own process. */
  scope: string;
  process: string;
  /** The same for every telling of this write, such as a run id. */
  key: string;
  /** Of several tellings of one write, those with the highest revision count. */
  revision: number;
  runId: string | null;
  statementId?: string | null;
  actor?: string | null;
  firstSeen: Instant;
  lastSeen: Instant;
  replaces: boolean;
  /** At least one. Writes that share one array have it staged once. */
  flows: Flow[];
}

export interface Read {
  origin: Origin;
  dataset: string;
  process: string;
  runId: string | null;
  at: Instant;
}

export interface Run {
  process: string;
  runId: string;
  startedAt: Instant;
  /** When it was last heard of. */
  lastSeen: Instant;
  state: RunState;
}

/** Evidence that `name` is the dataset `sameAs`. */
export interface Alias {
  /**
   * `location`: `name` is the path where table `sameAs` is stored.
   * `rename`: lapses if the old name is written again.
   */
  evidence: 'location' | 'symlink' | 'rename' | 'declared';
  name: string;
  sameAs: string;
  /** Both set where one column was renamed; the datasets are then not joined by this fact. */
  column: string | null;
  sameAsColumn: string | null;
  at: Instant;
}

export interface SchemaColumn {
  dataset: string;
  column: string;
  position: number;
  type: string | null;
  comment: string | null;
  /** The columns of one dataset at one time are one version of its schema. */
  at: Instant;
}

export interface Attribute {
  node: string;
  /**
   * `label` is a process's or consumer's name for people; `kind` holds a `NodeKind`; `definition` tells a sync
   * whether a dashboard has changed, and an import what a project had.
   */
  name: 'label' | 'kind' | 'owner' | 'comment' | 'definition' | DeclaredAttribute;
  value: string;
  at: Instant;
  /** Of an owner or comment: who says so. It is kept beside the catalog's, and shown in its place unless empty. */
  by?: string;
}

/** All the tags that one author, such as a dbt project, gives a dataset and its columns. Those of others stay. */
export interface Tagging {
  dataset: string;
  by: string;
  tags: (Tag & { column: string | null })[];
  at: Instant;
}

export interface Drop {
  dataset: string;
  at: Instant;
}

/** The result of one test of a dataset. */
export interface Assertion {
  dataset: string;
  process: string;
  runId: string | null;
  name: string;
  column: string | null;
  /** `warned`: it failed, and was set only to warn. */
  outcome: 'passed' | 'warned' | 'failed';
  at: Instant;
}

export interface Facts {
  writes: Write[];
  reads: Read[];
  runs: Run[];
  aliases: Alias[];
  stitches: Stitch[];
  columns: SchemaColumn[];
  attributes: Attribute[];
  drops: Drop[];
  assertions: Assertion[];
  taggings: Tagging[];
}

export function noFacts(): Facts {
  return {
    writes: [],
    reads: [],
    runs: [],
    aliases: [],
    stitches: [],
    columns: [],
    attributes: [],
    drops: [],
    assertions: [],
    taggings: [],
  };
}
