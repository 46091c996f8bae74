/** Replay, reconciliation, the history of syncs, and what could not be read. All are for admins. */
import { z } from 'zod';
import { syncReport } from '@/lib/model/sync-report';
import { timeText } from '@/lib/model/time';
import { countInput, flagInput } from './common';

const SYNC_PAGE = 20;
const MAX_SYNC_PAGE = 500;

const count = z.number();
const paging = {
  limit: countInput.min(1).max(MAX_SYNC_PAGE).default(SYNC_PAGE).describe('How many to list'),
  offset: countInput.max(10_000_000).default(0).describe('How many to pass over first'),
};

const REPLAY_STATES = ['running', 'done', 'failed', 'cancelled'] as const;

const replay = z.object({
  id: z.string(),
  summary: z.string(),
  state: z.enum(REPLAY_STATES),
  only_missing: z.boolean(),
  from: z.string(),
  to: z.string(),
  /** The share of the range that is read, from 0 to 1. */
  progress: z.number(),
  started_at: z.string(),
  updated_at: z.string(),
  /** Why it failed. */
  error: z.string().nullable(),
  report: syncReport,
});
export type Replay = z.infer<typeof replay>;

const startReplayInput = z.object({
  from: timeText.optional().describe('The start of the range; that of the look-back if left out'),
  to: timeText.optional().describe('Its end, which is not included; now if left out'),
  only_missing: flagInput
    .default(false)
    .describe('Reconcile: compare whole days with what was taken, and read only what differs'),
});

const balance = z.object({
  /** Null until the day is checked. */
  source_rows: count.nullable(),
  taken_rows: count,
  /** Those that a reconciliation had to read. */
  late_rows: count,
});

const reconciledDay = balance.extend({
  day: z.string(),
  /** `expired`: the source has fewer rows than were taken. */
  state: z.enum(['complete', 'repaired', 'expired', 'incomplete', 'unchecked']),
  checked_at: z.string().nullable(),
  tables: z.array(balance.extend({ table: z.string() })),
});
export type ReconciledDay = z.infer<typeof reconciledDay>;

const reconciliation = z.object({
  summary: z.string(),
  /** False where no warehouse is set, so that there is no source to compare with. */
  has_source: z.boolean(),
  days: z.array(reconciledDay),
});
export type Reconciliation = z.infer<typeof reconciliation>;

export const HISTORY_VIEWS = ['all', 'busy', 'failed'] as const;

const pastWork = z.object({
  kind: z.string(),
  started_at: z.string(),
  duration_ms: count,
  outcome: z.enum(['ok', 'failed', 'stopped']),
  rows: count,
  new_edges: count,
  statements: count,
  warehouse_ms: count,
  message: z.string().nullable(),
});
export type PastWork = z.infer<typeof pastWork>;

const EVENT_ORIGINS = ['push', 'import', 'fold'] as const;

const unreadThing = z.object({
  id: z.string(),
  reason: z.string(),
  /** The release that gave the reason. */
  tried_by: z.string(),
  /** The start of what is kept of it; null if nothing is. */
  excerpt: z.string().nullable(),
});

const unreadEvent = unreadThing.extend({
  origin: z.enum(EVENT_ORIGINS),
  /** Who pushed it, or the file that held it. */
  sender: z.string().nullable(),
  kept_at: z.string(),
});
export type UnreadEvent = z.infer<typeof unreadEvent>;

const unreadStatement = unreadThing.extend({
  /** A table that it writes, or the view that it defines. */
  target: z.string(),
  times: count,
  last_seen: z.string().nullable(),
  statement_id: z.string().nullable(),
});
export type UnreadStatement = z.infer<typeof unreadStatement>;

export const UNREAD_KINDS = ['events', 'statements'] as const;
export type UnreadKind = (typeof UNREAD_KINDS)[number];

const what = z.enum(UNREAD_KINDS).describe('Events or statements');
const ids = z.array(z.string().regex(/^[\w-]{1,64}$/, 'must be ids from the list')).max(MAX_SYNC_PAGE);

const forAdmins = { needs: 'administer' } as const;
const [GET, POST] = [{ method: 'GET', ...forAdmins } as const, { method: 'POST', ...forAdmins } as const];

export const REPLAY_OPERATIONS = {
  replay: {
    ...GET,
    about: 'The latest replay, and how far it has come',
    input: z.object({}),
    output: z.object({ replay: replay.nullable() }),
  },
  'start-replay': {
    ...POST,
    about: 'Starts to read a range of the system tables again, or resumes the replay of that range',
    input: startReplayInput,
    output: z.object({ replay }),
  },
  'resume-replay': {
    ...POST,
    about: 'Goes on with the replay that was interrupted, or that failed',
    input: z.object({}),
    output: z.object({ replay }),
  },
  'cancel-replay': {
    ...POST,
    about: 'Stops the replay; what it has read stays',
    input: z.object({}),
    output: z.object({ replay }),
  },
  reconciliation: {
    ...GET,
    about: 'Rows in the system tables against rows taken, by day',
    input: z.object({ days: countInput.min(1).max(3650).default(30).describe('How many days back') }),
    output: reconciliation,
  },
  'sync-history': {
    ...GET,
    about: 'Sync passes, replays and chores, newest first',
    input: z.object({
      show: z.enum(HISTORY_VIEWS).default('all').describe('busy leaves out the passes that found nothing'),
      ...paging,
    }),
    output: z.object({ total: count, work: z.array(pastWork) }),
  },
  'unread-events': {
    ...GET,
    about: 'OpenLineage events that could not be read, newest first',
    input: z.object(paging),
    output: z.object({ total: count, events: z.array(unreadEvent) }),
  },
  'unread-statements': {
    ...GET,
    about: 'Statements and definitions of views whose SQL could not be read',
    input: z.object(paging),
    output: z.object({
      total: count,
      statements: z.array(unreadStatement),
      /** Those whose text was too long, or could not be cleared of its literals. */
      without_text: count,
    }),
  },
  'retry-unread': {
    ...POST,
    about: 'Tries again to read events or statements',
    input: z.object({ what, ids: ids.optional().describe('Only these events') }),
    output: z.object({ summary: z.string(), read: count, unread: count }),
  },
  'discard-unread': {
    ...POST,
    about: 'Deletes unread events, or takes statements off the list',
    input: z.object({ what, ids: z.union([z.literal('all'), ids.min(1)]).describe('Which, or "all"') }),
    output: z.object({ summary: z.string(), discarded: count }),
  },
};
