import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { storeOwner } from '@/lib/access/viewer';
import { Problem } from '@/lib/model/errors';
import { MINUTE } from '@/lib/model/time';
import type { Backend } from '@/lib/server/backend';
import { announcedServer, storeFile } from '@/lib/server/setup/data-folder';
import { readSettings, type Settings } from '@/lib/server/setup/settings';
import { isLoopback } from '@/lib/sign-in/loopback';
import { tell } from './output';
import { Remote } from './remote';

const WAIT_FOR_STORE = 2 * MINUTE;

export interface StoreChoice {
  data?: string;
  url?: string;
}

export async function runningServer({ dataFolder }: Settings): Promise<Remote | undefined> {
  const address = dataFolder === undefined ? undefined : announcedServer(dataFolder);
  const remote = address && new Remote(address.url, { token: address.token, sharesFiles: true });
  return (await remote?.isReachable()) ? remote : undefined;
}

/** The token has no flag, which other users of the machine could read in its list of processes. */
export function remoteAt(url: string, token: string | undefined): Remote {
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol))
    throw new Problem('bad_input', `--url must be an address such as http://127.0.0.1:3000, not "${url}".`);
  if (token && !/^[!-~]+$/.test(token))
    throw new Problem('bad_input', 'HEADWATER_TOKEN must hold just the token, with no space or line break.');
  if (token && address.protocol === 'http:' && !isLoopback(address.hostname)) {
    throw new Problem(
      'bad_input',
      `HEADWATER_TOKEN was not sent, since others could read it on its way to ${address.origin}. Use https.`,
    );
  }
  return new Remote(url, { token });
}

interface Connection {
  backend: Backend;
  close?: () => Promise<void>;
}

async function openHere(settings: Settings): Promise<Connection> {
  const [{ Service }, { Desk }] = await Promise.all([
    import('@/lib/server/service'),
    import('@/lib/server/desk'),
  ]);
  // One question does not repay loading the index.
  const service = await Service.open({ ...settings, index: false }, tell);
  // A server may have acknowledged events and stopped before it had read them.
  if (settings.dataFolder) await service.inbox.drain().catch(() => undefined);
  return { backend: new Desk(service, storeOwner()), close: () => service.close() };
}

async function connect({ data, url }: StoreChoice, purpose: 'read' | 'write'): Promise<Connection> {
  if (url !== undefined) return { backend: remoteAt(url, process.env.HEADWATER_TOKEN?.trim()) };
  const settings = readSettings(process.env, data);
  const { dataFolder } = settings;
  if (purpose === 'read' && dataFolder && !existsSync(storeFile(dataFolder))) {
    tell(`There is no store in ${dataFolder}, so nothing is known.`);
    return openHere({ ...settings, inMemory: true });
  }
  const giveUpAt = Date.now() + WAIT_FOR_STORE;
  for (let tries = 0; ; tries++) {
    try {
      const backend = await runningServer(settings);
      return backend ? { backend } : await openHere(settings);
    } catch (error) {
      // Another command has the file, or a server that is still starting.
      if (!(error instanceof Problem) || error.code !== 'store_busy' || Date.now() > giveUpAt) throw error;
      if (tries === 10) tell('Waiting for another process to finish with the store…');
      await sleep(200);
    }
  }
}

/** A command that runs another, as `ask` does, lends it its store. */
export const lent = new AsyncLocalStorage<Backend>();

/** Runs `work` on the store that the options name: through its server if one holds it, or else in this process. */
export async function withBackend<Result>(
  choice: StoreChoice,
  purpose: 'read' | 'write',
  work: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  const borrowed = lent.getStore();
  if (borrowed) return work(borrowed);
  const { backend, close } = await connect(choice, purpose);
  return work(backend).finally(close);
}
