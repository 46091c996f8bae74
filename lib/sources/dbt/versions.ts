/** What a project said at one time. The next version ends what it no longer says, and a check compares with it. */
import { z } from 'zod';
import { noFacts, type Facts } from '@/lib/model/facts';
import type { Instant } from '@/lib/model/time';
import { definitionWrite } from '@/lib/sources/source';
import { digestOf, type ProjectGraph } from './graph';
import type { Node } from './project';

const model = z.object({ dataset: z.string(), file: z.string(), sql: z.string().optional() });
type Model = z.infer<typeof model>;

const mapOf = <Value extends z.ZodType>(value: Value): z.ZodType<Map<string, z.output<Value>>> =>
  z.array(z.tuple([z.string(), value])).transform((pairs) => new Map(pairs as [string, z.output<Value>][]));

/** Stored as JSON, so fields may only be added. All are by `nodeKey`. */
const version = z.object({
  /** Of all that was read. */
  digest: z.string(),
  /** By process, with digests of its file and of its compiled SQL. */
  models: mapOf(model),
  exposures: z.array(z.string()),
  /** The digest of each dataset's tags. */
  tags: mapOf(z.string()),
  /** The nodes that it gave one. */
  owner: z.array(z.string()),
  comment: z.array(z.string()),
});
export type Version = z.infer<typeof version>;

export interface Dated {
  at: Instant;
  value: string;
}

export function emptyVersion(digest = ''): Version {
  return { digest, models: new Map(), exposures: [], tags: new Map(), owner: [], comment: [] };
}

export function readVersion(stored: Dated | undefined): Version {
  return stored ? version.parse(JSON.parse(stored.value)) : emptyVersion();
}

export function storedVersion(stated: Version): string {
  return JSON.stringify({ ...stated, models: [...stated.models], tags: [...stated.tags] });
}

export function modelOf(graph: ProjectGraph, node: Node): Model {
  const sql = node.sql === undefined ? undefined : digestOf([node.sql, node.addedColumns]);
  return { dataset: graph.datasetOf(node), file: graph.fileDigestOf(node), sql };
}

/** `dbt test` and `dbt run --select` leave most models uncompiled. Those are judged by their files. */
export function isUnchanged(before: Model | undefined, now: Model): boolean {
  return before?.file === now.file && (now.sql === undefined || before.sql === now.sql);
}

/** Attributes of one time have no order, so an edit under the same date comes a millisecond later. */
export function timeFor(digest: string, wanted: Instant, stored: Dated[]): Instant {
  let at = wanted;
  const storedAt = (time: Instant): Dated | undefined => stored.find((each) => each.at === time);
  while (storedAt(at + 1)) at++;
  const last = storedAt(at);
  return last && readVersion(last).digest !== digest ? at + 1 : at;
}

/** Takes back, at a time, what one version says and the next does not. */
export function endings(earlier: Version, later: Version, by: string, at: Instant): Facts {
  function gone(namesIn: (each: Version) => Iterable<string>): string[] {
    const kept = new Set(namesIn(later));
    return [...namesIn(earlier)].filter((name) => !kept.has(name));
  }
  return {
    ...noFacts(),
    writes: gone((each) => [...each.models.keys(), ...each.exposures]).map((process) =>
      definitionWrite(process, [], at),
    ),
    taggings: gone((each) => each.tags.keys()).map((dataset) => ({ dataset, by, tags: [], at })),
    attributes: (['owner', 'comment'] as const).flatMap((name) =>
      gone((each) => each[name]).map((node) => ({ node, name, by, value: '', at })),
    ),
  };
}
