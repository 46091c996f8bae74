/** What is kept of alerts. Nothing here is masked: show it through `shownAlerts`. */
import { z } from 'zod';
import { ALERT_KINDS, URGENCIES } from '@/lib/model/alerts';

const time = z.number();

/** One thing that is wrong: a letter for its sort and its node's id, or a word where it has no node. */
export type Member = string;

const SORTS = { trouble: 't', change: 'c', violation: 'v' } as const;

/** Changes of one dataset are told apart by their time. */
export const memberOf = (sort: keyof typeof SORTS, node: number, at?: number): Member =>
  `${SORTS[sort]}${node}${at === undefined ? '' : `@${at}`}`;
export const isChange = (member: Member): boolean => /^c\d/.test(member);
export const nodeOf = (member: Member): number | undefined =>
  /^\w\d/.test(member) ? parseInt(member.slice(1)) : undefined;

/** A sentence on a cause. It is shown only to those who see every node that it `tells` of. */
const note = z.object({ member: z.string(), text: z.string(), tells: z.array(z.number()) });
export type Note = z.infer<typeof note>;

export const CONDITIONS = ['sync', 'coverage', 'incidents', 'policies'] as const;
export type Condition = (typeof CONDITIONS)[number];

const alert = z.object({
  id: z.string(),
  condition: z.enum(CONDITIONS),
  kind: z.enum(ALERT_KINDS),
  policy: z.string().nullable(),
  severity: z.enum(URGENCIES),
  /** What is still wrong; once it is resolved, what was last. */
  members: z.array(z.string()),
  /** Where it started, the root first. They stay when they heal, since their symptoms may outlast them. */
  causes: z.array(z.string()),
  notes: z.array(note),
  owners: z.array(z.object({ node: z.number(), owner: z.string() })),
  /** The first few hundred. */
  affected: z.array(z.number()),
  affectedCount: z.number(),
  began: time,
  firedAt: time,
  resolvedAt: time.nullable(),
  isHistoric: z.boolean(),
  /** By webhook, the last thing put in its queue. */
  told: z.record(z.string(), z.enum([...URGENCIES, 'resolved'])),
});
export type Alert = z.infer<typeof alert>;
export type Telling = Alert['told'][string];

const silence = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(ALERT_KINDS).nullable(),
  reason: z.string(),
  by: z.string(),
  from: time,
  until: time,
});
export type Silence = z.infer<typeof silence>;

const item = z.object({ alert: z.string(), telling: alert.shape.told.valueType });
export type Item = z.infer<typeof item>;

/** One post. With several items it is a digest. */
const message = z.object({ id: z.string(), items: z.array(item) });
export type Message = z.infer<typeof message>;

const outbox = z.object({
  /** As `outboxIds` gives it. */
  id: z.string(),
  queue: z.array(message),
  /** Tries in a row that failed, and how many of them refused the message itself. */
  failures: z.number(),
  refusals: z.number(),
  retryAt: time,
  error: z.string().nullable(),
  givenUp: z.number(),
  /** When the latest few messages were taken. */
  sentAt: z.array(time),
});
export type Outbox = z.infer<typeof outbox>;

/** The settings that decide what is wrong, and how badly. An earlier release kept only the first four. */
const standards = z.object({
  criticalTags: z.array(z.string()),
  coverage: z.number(),
  criticalCoverage: z.number(),
  /** For how long the sync may be silent. */
  patience: z.number(),
  /** What that follows from. */
  stalledMinutes: z.number().optional(),
  syncMinutes: z.number().optional(),
  severities: z.partialRecord(z.enum(ALERT_KINDS), z.enum(URGENCIES)).optional(),
  personalTagKeys: z.array(z.string()).optional(),
});
export type Standards = Required<z.infer<typeof standards>>;

/** The one record of the judging itself. */
const watch = z.object({
  id: z.literal('watch'),
  /** When lineage was first judged, and the policies that have been. */
  since: time,
  policies: z.array(z.string()),
  hasCritical: z.boolean(),
  /** As last judged by. An earlier release kept none. */
  standards: standards.optional(),
  /** How many links there were. Ids are counters, so those past it are new. */
  links: z.number(),
  /** To the hour, so that a quiet turn writes nothing. */
  checkedAt: time,
  prunedAt: time,
  /** By condition, why it could not be judged. */
  errors: z.partialRecord(z.enum(CONDITIONS), z.string()),
});
export type Watch = z.infer<typeof watch>;

/** In the order that they are saved: should a save be cut short, a message is repeated and not lost. */
export const RECORDS = { outbox, alert, silence, watch };
export type RecordType = keyof typeof RECORDS;
export type RecordOf<Type extends RecordType> = z.infer<(typeof RECORDS)[Type]>;
export type Change = { [Type in RecordType]: { type: Type; record: RecordOf<Type> } }[RecordType];

export const isOpen = ({ resolvedAt }: Alert): boolean => resolvedAt === null;
