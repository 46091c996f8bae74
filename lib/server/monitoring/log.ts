import { format } from 'node:util';
import { destination, pino, stdSerializers, type DestinationStream, type Logger } from 'pino';
import { z } from 'zod';
import { masked, secretsIn } from '@/lib/server/setup/secrets';
import { Visit } from '@/lib/server/traffic/visit';
import { parseEnvironment, type Environment } from '@/lib/store/databricks/environment';

const variables = z.object({
  HEADWATER_LOG: z.enum(['info', 'warn', 'error'], 'must be info, warn or error').default('info'),
});

/** How much may wait to be written. */
const MAX_UNWRITTEN_BYTES = 2 ** 20;

/** A log on a full disk loses lines, and does not end the server. */
function standardError(): DestinationStream {
  return destination({ dest: 2, maxLength: MAX_UNWRITTEN_BYTES }).on('error', () => undefined);
}

/** An error's text and its causes'. Its other fields are left out: libraries hang whole requests on them. */
function described(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { type, message, stack, code } = stdSerializers.err(error);
  return { type, message, stack, code, errors: (error as AggregateError).errors?.map?.(described) };
}

/** The server's log. Secrets are masked in the finished line, so no way of calling it gets round that. */
export function createLog(env: Environment, stream: DestinationStream = standardError()): Logger {
  const secrets = secretsIn(env);
  const streamWrite = (line: string): string =>
    `${JSON.stringify(JSON.parse(line, (key, value) => masked(key, value, secrets)))}\n`;
  const level = parseEnvironment(variables, env).HEADWATER_LOG;
  const mixin = (): object => ({ request_id: Visit.current()?.id });
  return pino({ level, mixin, serializers: { err: described }, hooks: { streamWrite } }, stream);
}

/** Next and next-auth write to the console, which would print secrets, and on standard output too. */
export function logConsole(log: Logger): void {
  // `log` is Next's account of its own progress.
  const levels = { debug: 'debug', log: 'debug', info: 'info', warn: 'warn', error: 'error' } as const;
  for (const [method, level] of Object.entries(levels)) {
    console[method as keyof typeof levels] = (...parts: unknown[]) => log[level]('%s', format(...parts));
  }
}
