/** OpenLineage events that could not be read, kept with their reason within limits of number and size. */
import { hash } from 'node:crypto';
import packageJson from 'headwater/package.json' with { type: 'json' };
import { z } from 'zod';
import { messageOf } from '@/lib/model/errors';
import type { Columns } from '@/lib/model/system-tables';
import { readEvent } from '@/lib/sources/openlineage/event';
import { scrubbed } from '@/lib/sources/openlineage/scrub';
import type { Session } from '@/lib/store/engine';
import { queryAll, type Reader } from '@/lib/store/query';
import { statement } from '@/lib/store/statements';

export const RELEASE: string = packageJson.version;

/** Refused events and accepted ones each have this much room, so that a flood of the first costs none of the second. */
export const MAX_UNREAD = 1000;
const MAX_UNREAD_BYTES = 50_000_000;
const MAX_REFUSED_BYTES = 1_000_000;
const MAX_NOTE_LENGTH = 500;

const entry = z.object({
  id: z.string(),
  /** `fold`: it was accepted, and then made its batch fail. */
  origin: z.enum(['push', 'import', 'fold']),
  sender: z.string().nullable(),
  reason: z.string(),
  kept_at: z.number(),
  tried_by: z.string(),
  /** 0 where no body is kept. */
  bytes: z.number(),
});
export type UnreadEntry = z.infer<typeof entry>;
export type Unread = UnreadEntry & { body: string | null };

export const UNREAD_EVENT: Columns = {
  id: 'string',
  origin: 'string',
  sender: 'string',
  reason: 'string',
  kept_at: 'bigint',
  tried_by: 'string',
  bytes: 'bigint',
  body: 'string',
};

/** Half of a surrogate pair is not text to either engine. */
export const asNote = (text: string): string => text.slice(0, MAX_NOTE_LENGTH).replace(/\p{Cs}/gu, '\uFFFD');

function unread(id: string, origin: Unread['origin'], reason: string, body: string | null): Unread {
  const bytes = body === null ? 0 : Buffer.byteLength(body);
  return {
    id,
    origin,
    sender: null,
    reason: asNote(reason),
    kept_at: Date.now(),
    tried_by: RELEASE,
    bytes,
    body,
  };
}

/** From what is kept, since a message may quote a name with its password. */
function reasonFor(kept: unknown): string {
  try {
    readEvent(kept);
    return 'The event was refused for a part of a name that is not kept.';
  } catch (error) {
    return messageOf(error);
  }
}

/** What is kept of a value that `readEvent` refused. The same event is kept once, however often it is sent. */
export function refusedEvent(value: unknown, origin: 'push' | 'import', sender: string): Unread {
  const kept = scrubbed(value);
  const body = JSON.stringify(kept);
  const fits = Buffer.byteLength(body) <= MAX_REFUSED_BYTES;
  return {
    ...unread(hash('md5', body), origin, reasonFor(kept), fits ? body : null),
    sender: asNote(sender),
  };
}

/** Newest first. */
export function unreadEvents(store: Reader): Promise<UnreadEntry[]> {
  return queryAll(store, statement('sync/unread/events'), {}, entry);
}

/** By id, each cut at `length` characters. */
export async function bodiesOf(store: Reader, ids: string[], length = 2 ** 30): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const query = statement('sync/unread/bodies', { length: String(length) });
  const rows = await queryAll(
    store,
    query,
    { ids: ids.join() },
    z.object({ id: z.string(), body: z.string() }),
  );
  return new Map(rows.map(({ id, body }) => [id, body]));
}

export async function forgetEvents(session: Session, ids: string[]): Promise<void> {
  if (ids.length > 0) await session.run(statement('sync/unread/delete'), { ids: ids.join() });
}

/** The first of them that fit in the room. */
export function fitting<Entry extends UnreadEntry>(entries: Entry[]): Entry[] {
  let bytes = 0;
  return entries.slice(0, MAX_UNREAD).filter((each) => (bytes += each.bytes) <= MAX_UNREAD_BYTES);
}

/** Their senders were told, so the oldest make room. */
export async function keepRefused(session: Session, events: Unread[]): Promise<void> {
  if (events.length === 0) return;
  const stored = (await unreadEvents(session)).filter(({ origin }) => origin !== 'fold');
  const known = new Set(stored.map(({ id }) => id));
  const fresh = fitting(events.filter(({ id }) => !known.has(id) && known.add(id)));
  const staying = new Set(fitting([...fresh, ...stored]));
  await forgetEvents(
    session,
    stored.flatMap((each) => (staying.has(each) ? [] : each.id)),
  );
  if (fresh.length > 0) await session.append('unread_event', UNREAD_EVENT, fresh);
}

/** Keeps the events that `read` refuses in a file, whether or not it fails. Without `file`, none. */
export async function keepingRefused<Result>(
  session: Session,
  file: string | undefined,
  read: (refuse?: (value: unknown) => void) => Promise<Result>,
): Promise<Result> {
  if (file === undefined) return read();
  const refused: Unread[] = [];
  // The file still has them, so a failure to keep them hides no other.
  return read((value) => refused.push(refusedEvent(value, 'import', file))).finally(() =>
    keepRefused(session, refused).catch(() => undefined),
  );
}

/** Resolves to false if there is no room. Its sender was told that it is stored, so it takes no other's place. */
export async function keepAccepted(
  session: Session,
  id: string,
  body: string,
  reason: string,
): Promise<boolean> {
  const stored = (await unreadEvents(session)).filter(({ origin }) => origin === 'fold');
  if (stored.some((each) => each.id === id)) return true;
  const event = unread(id, 'fold', reason, body);
  if (fitting([...stored, event]).length <= stored.length) return false;
  await session.append('unread_event', UNREAD_EVENT, [event]);
  return true;
}
