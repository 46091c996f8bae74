/** A body's text and digest, each worked out once: runs share their bodies, and several steps ask. */
import { shortHash } from '@/lib/model/hash';
import type { EventBody } from './kept-event';

/** On the body itself, since a WeakMap of many short-lived keys doubles the time spent collecting garbage. */
const KNOWN = Symbol('known');

interface Known {
  text: string;
  digest?: string;
}

function knownOf(body: EventBody & { [KNOWN]?: Known }): Known {
  if (body[KNOWN]) return body[KNOWN];
  const value = { text: JSON.stringify(body) };
  Object.defineProperty(body, KNOWN, { value });
  return value;
}

export const textOf = (body: EventBody): string => knownOf(body).text;

export function digestOf(body: EventBody): string {
  const known = knownOf(body);
  return (known.digest ??= shortHash(known.text, 32));
}
