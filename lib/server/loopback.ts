import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from '@/lib/model/errors';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i;

export function requireLoopback(host: string): void {
  if (LOOPBACK.test(host)) return;
  throw new Problem(
    'bad_input',
    `Headwater has no sign-in yet, so it listens only on loopback (127.0.0.1, ::1 or localhost), not on ${host}.`,
  );
}

/**
 * Why a request is refused, if it is. A foreign `Host` is a page that has pointed its own name at this machine;
 * a foreign `Origin` is a page calling from another site, or from another port.
 */
export function refusalOf({ host = '', origin }: IncomingHttpHeaders): Problem | undefined {
  if (!LOOPBACK.test(host.replace(/:\d+$/, ''))) {
    return new Problem('forbidden', 'The Host header must name this machine: localhost, 127.0.0.1 or [::1].');
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    return new Problem('forbidden', 'Requests from another origin are refused.');
  }
  return undefined;
}
