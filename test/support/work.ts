import type { Session } from '@/lib/store/engine';
import { queryAll } from '@/lib/store/query';
import { work } from '@/lib/store/work-log';

/** Oldest first. */
export function workSince(session: Session, since: number) {
  const text = 'SELECT * FROM work_log WHERE ended_at >= :since ORDER BY ended_at';
  return queryAll(session, { name: 'work-since', text }, { since }, work);
}
