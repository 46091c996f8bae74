/** Reads subjects, each distinct text with its tables and schemas once, and makes writes of what they say. */
import { hash } from 'node:crypto';
import type { Write } from '@/lib/model/facts';
import { groupBy } from '@/lib/model/multimap';
import { definerOf, definitionNodeOf } from '@/lib/model/names';
import { DAY } from '@/lib/model/time';
import { pause } from '@/lib/model/turns';
import { unexplained, type Reading } from '@/lib/sources/sql/executed';
import { inMetastore, unreadable } from '@/lib/sources/sql/stored-text';
import { triedInWorker } from '@/lib/sql-reader/pool';
import { StoredSchemas } from '@/lib/sql-reader/stored-schemas';
import type { Reader } from '@/lib/store/query';
import { settingsOf, type Setting, type Subject } from './subjects';

export interface Readings {
  /** Only those that differ from the last reading's. */
  writes: Write[];
  outcomes: (Pick<Subject, 'scope_id' | 'process_id' | 'write_key' | 'digest'> & Pick<Reading, 'problem'>)[];
  tables: { text_id: string; name: string }[];
}

const ENDED: Reading = { flows: [], replaces: true, problem: null };

function writeOf(subject: Subject, target: string, { flows, replaces }: Reading, revision: number): Write {
  const { process } = subject;
  return {
    origin: process === null ? 'code' : 'sql',
    scope: process === null ? definitionNodeOf(target) : target,
    process: process ?? definerOf(hash('md5', target).slice(0, 16)),
    key: subject.write_key,
    revision,
    runId: subject.run_id,
    statementId: subject.statement_id,
    actor: subject.actor,
    firstSeen: subject.first_seen,
    lastSeen: subject.last_seen,
    replaces,
    flows,
  };
}

function record(readings: Readings, { stored, subjects }: Setting, reading: Reading, version: number): void {
  const target = inMetastore(stored.metastore, stored.recorded.target);
  const isEmpty = reading.flows.length === 0;
  // A write needs a flow, also to end or supersede another.
  const stated = isEmpty ? { ...reading, flows: [unexplained(null, target)] } : reading;
  const content = hash('md5', JSON.stringify([stated.flows, stated.replaces]));
  for (const subject of subjects) {
    const saysNothing = isEmpty && !reading.replaces && subject.digest === null;
    const digest = saysNothing ? null : hash('md5', `${content} ${subject.first_seen} ${subject.last_seen}`);
    if (digest !== subject.digest) readings.writes.push(writeOf(subject, target, stated, version));
    const { scope_id, process_id, write_key } = subject;
    readings.outcomes.push({ scope_id, process_id, write_key, digest, problem: reading.problem });
  }
}

/** `version` is that of the store in which the subjects were found. */
export async function readSubjects(store: Reader, version: number, subjects: Subject[]): Promise<Readings> {
  const readings: Readings = { writes: [], outcomes: [], tables: [] };
  const settings: Setting[] = [];
  for (const setting of await settingsOf(store, subjects)) {
    if (setting.textId === null) record(readings, setting, ENDED, version);
    else settings.push(setting);
  }

  const named = await triedInWorker(
    'tablesOfStored',
    settings.map(({ stored }) => [stored]),
  );
  const tables = named.map((names) => names ?? []);
  const schemas = await StoredSchemas.read(store, version, tables.flat());
  const groups = settings.flatMap((setting, at) => {
    const { textId, stored } = setting;
    for (const name of tables[at]) readings.tables.push({ text_id: textId ?? '', name });
    const era = (time: number): string => schemas.eraOf(tables[at], time, stored.metastore);
    const byEra = groupBy(setting.subjects, ({ last_seen }) => `${era(last_seen)} ${era(last_seen + DAY)}`);
    return Array.from(byEra.values(), (alike) => {
      const [{ last_seen }] = alike;
      const times = era(last_seen) === era(last_seen + DAY) ? [last_seen] : [last_seen, last_seen + DAY];
      const choices = times.map((time) => schemas.of(tables[at], time, stored.metastore));
      return { ...setting, subjects: alike, choices };
    });
  });
  const read = await triedInWorker(
    'readStored',
    groups.map(({ stored, choices }) => [stored, choices]),
  );
  for (const [at, group] of groups.entries()) {
    record(readings, group, read[at] ?? unreadable(group.stored, 'fault'), version);
    await pause();
  }
  return readings;
}
