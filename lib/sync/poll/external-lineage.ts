/** Lineage that people add to Unity Catalog. It is listed by external object, so no table costs a request. */
import PQueue from 'p-queue';
import { noFacts, type Facts, type Flow } from '@/lib/model/facts';
import { foldCase } from '@/lib/model/names';
import { HOUR, type Instant } from '@/lib/model/time';
import type { End, ExternalObject } from '@/lib/sources/external-lineage/format';
import {
  flowsOfRelationship,
  nameOfEnd,
  objectFacts,
  ownerOf,
  statedFacts,
  staterOf,
  STATERS,
} from '@/lib/sources/external-lineage/objects';
import { definitionWrite } from '@/lib/sources/source';
import { EXTERNAL_LINEAGE_API } from '@/lib/store/source-status';
import { CatalogApi, EXTERNAL_LINEAGE_REMEDY } from './catalog-api';
import { digestOf, storedFingerprints } from './fingerprints';
import { REQUESTS_AT_ONCE, type HourlySource, type Visit } from './hourly';
import { isKept, isWanted } from './left-out';
import type { SyncSettings } from './settings';

/** Each takes two requests. A metastore may have 10,000. */
const OBJECTS_PER_HOUR = 1000;
const OBJECTS_PER_BATCH = 500;

/** Without `object`, the end of one that is no longer listed. */
interface Version {
  stater: string;
  fingerprint: string;
  object?: ExternalObject;
  flows: Flow[];
  isLinked: boolean;
}

const ended = (stater: string): Version => ({ stater, fingerprint: '', flows: [], isLinked: false });

function isSynced(settings: SyncSettings, end: End): boolean {
  const own = end.table ?? end.volume ?? end.model_version;
  return own ? isWanted(settings, own.name) : isKept(settings, nameOfEnd(end, new Map()) ?? '');
}

/** Nothing shows that a relationship has changed, so the objects take turns, by the hours since the last reading. */
export function hasTurn(stater: string, objects: number, since: Instant, now: Instant): boolean {
  const turns = Math.ceil(objects / OBJECTS_PER_HOUR);
  const [hour, turn] = [Math.floor(now / HOUR), parseInt(stater.slice(-6), 16) % turns];
  return turns <= 1 || (hour - turn) % turns < hour - Math.floor(since / HOUR);
}

function factsOf(versions: Version[], at: Instant, revision: number): Facts {
  const parts = versions.flatMap(({ stater, fingerprint, object, flows, isLinked }): Partial<Facts>[] => [
    object && isLinked
      ? statedFacts(object.name, flows, at)
      : { writes: [definitionWrite(stater, [], at, 'declared')] },
    object && isLinked ? objectFacts(object, at) : {},
    { attributes: [{ node: stater, name: 'definition', value: fingerprint, at }] },
  ]);
  return {
    ...noFacts(),
    writes: parts.flatMap(({ writes = [] }) => writes.map((write) => ({ ...write, revision }))),
    columns: parts.flatMap(({ columns = [] }) => columns),
    attributes: parts.flatMap(({ attributes = [] }) => attributes),
  };
}

async function read(visit: Visit): Promise<void> {
  const { store, settings, options, last, faults } = visit;
  const api = new CatalogApi(visit.get, options.signal);
  const stored = await storedFingerprints(store, STATERS);
  // An API that goes away must not end the lineage that it gave.
  const all = await api.objects({ mayBeAbsent: stored.size === 0 });
  const objects = new Map(all.map((each) => [foldCase(each.name), each]));
  const listed = new Map(Array.from(objects.values(), (each) => [staterOf(each.name), each]));
  const digestOfEntry = (object: ExternalObject): string =>
    digestOf(object, settings.included, settings.excluded);

  async function versionOf(stater: string, object: ExternalObject): Promise<Version> {
    const sides = [
      await api.relationships(object.name, 'UPSTREAM'),
      await api.relationships(object.name, 'DOWNSTREAM'),
    ];
    for (const other of sides.flatMap(({ others }) => others))
      if (!objects.has(foldCase(other.name))) objects.set(foldCase(other.name), other);
    const kept = sides
      .flatMap(({ relationships }) => relationships)
      .filter(({ source, target }) => isSynced(settings, source) && isSynced(settings, target));
    // Another object that is listed states what flows into it.
    const own = kept.filter((each) => {
      const owner = staterOf(ownerOf(each) ?? '');
      return owner === stater || !listed.has(owner);
    });
    const found = own.map((each) => flowsOfRelationship(each, objects));
    if (found.includes(undefined))
      faults.push(
        `${object.name}: a relationship starts at a report or model, or has an end that cannot be named.`,
      );
    const flows = found.flatMap((each) => each ?? []);
    const isLinked = kept.length > 0;
    const fingerprint = `${digestOfEntry(object)} ${digestOf(flows.map((flow) => JSON.stringify(flow)).sort(), isLinked)}`;
    return { stater, fingerprint, object, flows, isLinked };
  }

  const now = Date.now();
  const since = options.relist || !last ? 0 : Math.min(last.checked_at, now - HOUR);
  const due = [...listed].filter(
    ([stater, object]) =>
      stored.get(stater)?.[0] !== digestOfEntry(object) || hasTurn(stater, listed.size, since, now),
  );
  if (due.length > 0) options.progress?.(`Reading the lineage of external objects: ${due.length}`);
  const removed = [...stored.keys()].filter((stater) => !listed.has(stater)).map(ended);
  const queue = new PQueue({ concurrency: REQUESTS_AT_ONCE });
  for (let start = 0; start < due.length || removed.length > 0; start += OBJECTS_PER_BATCH) {
    const tasks = due.slice(start, start + OBJECTS_PER_BATCH).map(
      ([stater, object]) =>
        () =>
          visit.attempt(object.name, () => versionOf(stater, object)),
    );
    const fetched = await queue.addAll(tasks, { throwOnTimeout: true }).finally(() => queue.clear());
    const changed = fetched.flatMap((each) =>
      each && each.fingerprint !== stored.get(each.stater)?.join(' ') ? each : [],
    );
    const versions = [...removed.splice(0), ...changed];
    if (versions.length > 0) await visit.fold((at, revision) => factsOf(versions, at, revision));
    // The rest would fare no better.
    if (faults.length >= OBJECTS_PER_BATCH) return;
  }
}

export const EXTERNAL_LINEAGE: HourlySource = {
  name: EXTERNAL_LINEAGE_API,
  isOn: ({ externalLineage }) => externalLineage,
  cost: 'lineage with other systems is',
  remedy: EXTERNAL_LINEAGE_REMEDY,
  inPart: 'Some external objects could not be read, so their lineage is missing or out of date.',
  read,
};
