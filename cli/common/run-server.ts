import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { writeSampleLakehouse } from '@/lib/demo/sample-lakehouse';
import { samplePolicies } from '@/lib/demo/sample-policies';
import { Problem } from '@/lib/model/errors';
import { serve as startServer, type ServeOptions } from '@/lib/server/http/serve';
import { createLog, logConsole } from '@/lib/server/monitoring/log';
import { Service } from '@/lib/server/service';
import { readSettings, type Settings } from '@/lib/server/setup/settings';
import { STOPPING } from '@/lib/server/traffic/limits';
import { listeningAddress, signInSettings } from '@/lib/sign-in/settings';
import { isSample, labelAsSample } from '@/lib/store/labels';
import { withScratchFolder } from '@/lib/store/scratch-folder';
import { runningServer, type StoreChoice } from './connect';
import { FAILED, tell } from './output';

// V8 would learn from one long answer to put all rows straight in the old heap, and an export would then fill that.
setFlagsFromString('--no-allocation-site-pretenuring');

export type Listening = Pick<ServeOptions, 'dev'> & Partial<Pick<ServeOptions, 'host' | 'port'>>;

/** Until it serves, a server has acknowledged nothing, and what it has begun to write is rolled back. */
function exitAtOnce(): never {
  process.exit(0);
}

/** Resolves at a signal, or with the cause once the store is beyond use. A second Ctrl+C ends the process. */
function timeToStop({ store: { engine } }: Service): Promise<Error | undefined> {
  return new Promise((resolve) => {
    const stop = (): void => resolve(undefined);
    process.once('SIGINT', stop).on('SIGTERM', stop).off('SIGTERM', exitAtOnce);
    const { interrupted } = engine;
    if (interrupted?.aborted) resolve(interrupted.reason);
    interrupted?.addEventListener('abort', () => resolve(interrupted.reason));
  });
}

/** A batch that is cut off is rolled back, so there is no need to wait out a long one. */
function stopInTime(service: Service, log: Logger, exitCode: number): void {
  setTimeout(() => {
    log.warn('Cutting off the work that is still in hand');
    service.interrupt();
  }, STOPPING.interruptAt).unref();
  setTimeout(() => {
    log.warn('Exiting without an answer from the store. A lease that is still held runs out by itself.');
    process.exit(exitCode);
  }, STOPPING.exitAt).unref();
}

async function serveUntilStopped(
  settings: Settings,
  listening: Listening,
  prepare?: (service: Service) => Promise<void>,
): Promise<void> {
  // Not from `settings.env`, which the demo leaves empty.
  const signIn = signInSettings(process.env);
  const address = listeningAddress(signIn, listening, settings.dataFolder !== undefined);
  if (await runningServer(settings))
    throw new Problem('store_busy', `A server already has ${settings.dataFolder} open.`);
  const log = createLog(process.env);
  logConsole(log);
  process.on('SIGTERM', exitAtOnce);
  const service = await Service.open(settings, (message) => log.warn(message));
  try {
    await prepare?.(service);
    const server = await startServer(service, { ...listening, ...address, signIn, log });
    const stopped = timeToStop(service);
    process.stdout.write(`Headwater is at ${server.url}\n`);
    const failure = await stopped;
    if (failure) log.fatal(failure, 'Stopping, to be started again');
    else log.info('Stopping');
    stopInTime(service, log, failure ? FAILED : 0);
    await server.close();
    if (failure) throw failure;
  } finally {
    await service.close();
  }
}

function dataOf({ data, url }: StoreChoice): string | undefined {
  if (url !== undefined)
    throw new Problem('bad_input', '--url names a server to ask. To start one, use --port.');
  return data;
}

export function serve(listening: Listening, choice: StoreChoice): Promise<void> {
  return serveUntilStopped(readSettings(process.env, dataOf(choice)), listening);
}

async function loadSample(service: Service): Promise<void> {
  const { store, settings } = service;
  const isLabelled = await isSample(store.engine);
  if ((await store.head()).version > 0) {
    if (isLabelled) return;
    throw new Problem(
      'bad_input',
      `${settings.dataFolder} holds other lineage, and the sample would be mixed into it.`,
    );
  }
  tell('Loading the sample lakehouse…');
  if (!isLabelled) await labelAsSample(store.engine);
  await withScratchFolder('headwater-', async (folder) => {
    await writeSampleLakehouse(folder, Date.now());
    await service.import([folder], {});
  });
}

/** Without `--data` the store is made afresh each time, so that its dates are today's. It never syncs. */
export function demo(listening: Listening, choice: StoreChoice): Promise<void> {
  const data = dataOf(choice);
  return withScratchFolder('headwater-', async (folder) => {
    const sample = path.join(folder, 'policies.yaml');
    await writeFile(sample, samplePolicies(Date.now()));
    const { policyFile = sample, ...settings } = readSettings(process.env, data ?? folder);
    const own = { policyFile, homeMetastore: undefined, env: {} };
    await serveUntilStopped({ ...settings, ...own }, listening, loadSample);
  });
}
