import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import pRetry from 'p-retry';
import { MINUTE } from '@/lib/model/time';

/** Waits until `probe` passes, runs `work`, and stops the server whatever happens. A failure shows its log. */
export async function whileRunning<Result>(
  server: ChildProcessWithoutNullStreams,
  probe: () => Promise<unknown>,
  work: (pid: number) => Promise<Result>,
): Promise<Result> {
  await once(server, 'spawn');
  const closed = once(server, 'close');
  let log = '';
  for (const output of [server.stdout, server.stderr]) {
    output.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  }
  const stop = (): boolean => server.kill('SIGINT');
  process.once('exit', stop);
  try {
    await pRetry(probe, {
      retries: Infinity,
      factor: 1,
      minTimeout: 100,
      maxRetryTime: 3 * MINUTE,
      shouldRetry: () => server.exitCode === null && server.signalCode === null,
    });
    return await work(Number(server.pid));
  } catch (error) {
    console.error(`The log of ${server.spawnargs.join(' ')} ends:\n${log}`);
    throw error;
  } finally {
    process.off('exit', stop);
    stop();
    await closed;
  }
}
