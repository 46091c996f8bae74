/** One row of `ACCESS_HISTORY`: a statement that succeeded, and what it read, wrote and defined. */
import { z } from 'zod';
import { parseBoundedJson } from '@/lib/model/json';
import { MAX_NAME_LENGTH } from '@/lib/model/names';
import { tryParseTime, type Instant } from '@/lib/model/time';
import { serverAddress } from '@/lib/sources/addresses';
import { headingKey } from '@/lib/sources/files/signature';
import type { Row } from './rows';

const name = z.string().max(MAX_NAME_LENGTH).nullish();
const identity = z.object({ objectDomain: name, objectName: name, stageKind: name, location: name });
const sources = z.array(identity.extend({ columnName: name })).nullish();
const object = identity.extend({
  columns: z.array(z.object({ columnName: name, directSources: sources, baseSources: sources })).nullish(),
});
/** Before Snowflake's bundle 2026_01, each property was wrapped. */
const property = z
  .union([name, z.object({ value: name }).transform(({ value }) => value)])
  .optional()
  .catch(undefined);
const definition = identity.extend({
  operationType: name,
  properties: z.object({ objectName: property, swapTargetName: property }).catch({}),
});

function fromJson(cell: unknown): unknown {
  try {
    return typeof cell === 'string' ? parseBoundedJson(cell, 'it') : cell;
  } catch {
    return cell;
  }
}

const objects = z.preprocess(fromJson, z.array(object).default([]));
const access = z.object({
  direct_objects_accessed: objects,
  base_objects_accessed: objects,
  objects_modified: objects,
  object_modified_by_ddl: z.preprocess((cell) => [fromJson(cell) ?? []].flat(), z.array(definition)),
});

export type Identity = z.infer<typeof identity>;
export type SnowflakeObject = z.infer<typeof object>;
export type Access = z.infer<typeof access>;

const ACCESS_KEYS = Object.keys(access.shape).map((column) => [column, headingKey(column)]);
/** `Mon, 14 Feb 2023 12:01:01 -0600`, which was once the default. */
const SPELLED_TIME =
  /^(?:[a-z]{3},? )?(?:\d\d?[ -][a-z]{3}|[a-z]{3}\.? \d\d?,)[ -]\d{4} \d\d?:\d\d(?::[\d.]+)?( (?:[+-]\d\d:?\d\d|Z|UTC|GMT))?$/i;

function instantOf(text: string): Instant | undefined {
  // Seconds since 1970, or a finer unit.
  const [, whole, fraction = ''] = /^(\d{10}(?:\d{3}){0,3})(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole !== undefined) return Number((whole + fraction).padEnd(13, '0').slice(0, 13));
  const spelled = SPELLED_TIME.exec(text);
  return spelled
    ? Date.parse(spelled[1] ? text : `${text} UTC`) || undefined
    : tryParseTime(text.replaceAll('/', '-'));
}

export interface Statement {
  id: string;
  at: Instant;
  user: string | null;
  account: string | undefined;
}

/** Throws where a row has no id or time, since the file is then not what it seems. */
export function statementOf({ line, cells }: Row): Statement {
  const text = (key: string): string | undefined => {
    const cell = cells.get(key);
    return typeof cell === 'string' || typeof cell === 'number'
      ? String(cell).trim().slice(0, 255)
      : undefined;
  };
  const [id, time] = [text('queryid'), text('querystarttime')];
  if (!id || !time) throw new Error(`line ${line} has no ${id ? 'QUERY_START_TIME' : 'QUERY_ID'}.`);
  const at = instantOf(time);
  if (at === undefined || at < 0)
    throw new Error(
      `line ${line}: QUERY_START_TIME ${JSON.stringify(time.slice(0, 40))} is no time such as 2026-03-05 14:30:00.000 -0800.`,
    );
  const inOrganization =
    text('accountname') && [text('organizationname') ?? [], text('accountname')].flat().join('-');
  const account = text('account') ?? inOrganization ?? text('accountlocator');
  return { id, at, user: text('username') ?? null, account: account && serverAddress('snowflake', account) };
}

/** Or the column that is not as Snowflake documents it. */
export function accessOf({ cells }: Row): Access | string {
  const { data, error } = access.safeParse(
    Object.fromEntries(ACCESS_KEYS.map(([column, key]) => [column, cells.get(key)])),
  );
  return data ?? String(error.issues[0].path[0]).toUpperCase();
}
