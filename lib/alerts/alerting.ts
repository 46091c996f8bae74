import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import pTimeout from 'p-timeout';
import type { Gate, VisibleLineage } from '@/lib/access/gate';
import { unrestricted } from '@/lib/access/viewer';
import type { Lineage } from '@/lib/graph/lineage';
import type { Urgency } from '@/lib/model/alerts';
import { messageOf } from '@/lib/model/errors';
import { HOUR, MINUTE } from '@/lib/model/time';
import type { Environment } from '@/lib/store/databricks/environment';
import type { Engine } from '@/lib/store/engine';
import { Heartbeat } from './conditions/heartbeat';
import { Judge } from './conditions/judge';
import { Dispatcher } from './dispatcher';
import type { Verdict } from './life-cycle';
import { lanesOf, type Lane } from './plan';
import { isOpen, type Standards } from './records';
import type { AlertSettings } from './settings';

const FINISH_WITHIN = 3000;
const LOOK_EVERY = 15_000;
const STALLED_MINUTES = 30;
/** Later tries wait for a turn, so that a dead webhook does not keep a warehouse awake. */
const TRIES_BETWEEN_TURNS = 2;

type Given = Omit<Standards, 'patience'>;

const SET_BY: Record<keyof Given, string> = {
  criticalTags: 'HEADWATER_CRITICAL_TAGS',
  coverage: 'HEADWATER_TARGET_COVERAGE',
  criticalCoverage: 'HEADWATER_TARGET_CRITICAL_COVERAGE',
  stalledMinutes: 'HEADWATER_ALERTS',
  syncMinutes: 'HEADWATER_SYNC_MINUTES',
  severities: 'HEADWATER_ALERTS',
  personalTagKeys: 'HEADWATER_PII_TAGS',
};

const HEADWATER = unrestricted('headwater', 'owner');

/** The open alerts by severity, and the messages that wait. */
export type Tally = Record<Urgency | 'waiting', number>;

export interface Host {
  engine: Engine;
  env: Environment;
  /** Who writes the heartbeat, if anything is to be synced. */
  syncBy: 'app' | 'job' | undefined;
  syncMinutes: number;
  /** Those that the graph was opened with. */
  personalTagKeys?: string[];
  graph(): Promise<{ lineage: Lineage; gate: Gate }>;
  warn(message: string): void;
  /** An error as it may be stored. */
  inWords(error: unknown): string;
}

/** Says when the conditions are judged: after each turn of the sync, and the sync itself by a timer of its own. */
export class Alerting {
  readonly heartbeat = new Heartbeat();
  readonly dispatcher: Dispatcher;
  /** Where people open Headwater. */
  origin: string | undefined;
  private readonly judge: Judge;
  private readonly turns = new PQueue({ concurrency: 1 });
  private read: Promise<AlertSettings> | undefined;
  /** All that the last judging of lineage rested on. */
  private judged: { version: number; hour: number; isSyncDown: boolean } | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** A command may be run without the server's settings, so what it lacks is not taken to be switched off. */
  private isServing = false;
  private isClosed = false;

  constructor(private readonly host: Host) {
    const { engine, env, warn } = host;
    this.judge = new Judge(host.inWords);
    this.origin = URL.parse(env.HEADWATER_URL || env.DATABRICKS_APP_URL || '')?.origin;
    const settings = async (): Promise<AlertSettings> => ({
      ...(await this.settings()),
      severities: (await this.standards()).severities,
    });
    const whole = (): Promise<VisibleLineage> => this.whole();
    this.dispatcher = new Dispatcher({ engine, warn, settings, whole, origin: () => this.origin });
  }

  /** Read when first needed, so that no other command waits for the YAML library or needs the secrets. */
  settings(): Promise<AlertSettings> {
    return (this.read ??= import('./settings').then(({ readAlertSettings }) =>
      readAlertSettings(this.host.env),
    ));
  }

  private async whole(): Promise<VisibleLineage> {
    return (await this.host.graph()).gate.open(HEADWATER);
  }

  private async listen(): Promise<void> {
    const { engine, syncBy, graph } = this.host;
    if (syncBy) await this.heartbeat.read(engine, (await graph()).lineage.head.committed_at);
  }

  /** A command takes each that it was not given from the last judging, and not from the defaults. */
  private async inherited(): Promise<Partial<Given>> {
    const { ledger } = this.dispatcher;
    if (this.isServing) return {};
    if (!ledger.hasLoaded) await ledger.load();
    const last = Object.entries(ledger.get('watch', 'watch')?.standards ?? {});
    return Object.fromEntries(last.filter(([name]) => !this.host.env[SET_BY[name as keyof Given]]));
  }

  private async standards(): Promise<Standards> {
    const { syncMinutes, personalTagKeys = [] } = this.host;
    const [{ health }, settings] = await Promise.all([this.whole(), this.settings()]);
    const given: Given = {
      criticalTags: health.criticalTags,
      coverage: health.targets.coverage,
      criticalCoverage: health.targets.criticalCoverage,
      stalledMinutes: settings.stalledMinutes ?? STALLED_MINUTES,
      syncMinutes,
      severities: settings.severities,
      personalTagKeys,
      ...(await this.inherited()),
    };
    return { ...given, patience: Math.max(given.stalledMinutes, 3 * given.syncMinutes) * MINUTE };
  }

  private async isSyncDown(ofSync: Verdict[]): Promise<boolean> {
    // Without a verdict, the last good pass is too old as well.
    if (this.host.syncBy) return ofSync.at(0)?.findings.length !== 0;
    if (this.isServing) return false;
    const { ledger } = this.dispatcher;
    if (!ledger.hasLoaded) await ledger.load();
    return ledger.all('alert').some((alert) => alert.kind === 'sync' && isOpen(alert));
  }

  private async ofSync(): Promise<Verdict[]> {
    if (!this.host.syncBy) return this.isServing ? [{ condition: 'sync', findings: [] }] : [];
    return [this.heartbeat.verdict(Date.now(), (await this.standards()).patience) ?? []].flat();
  }

  /** The pass that is missed may be another instance's, so the store has the last word, if it answers. */
  private async ofSyncConfirmed(): Promise<Verdict[]> {
    const [known] = await this.ofSync();
    if (known?.findings.length !== 0) await this.listen().catch(() => undefined);
    return this.ofSync();
  }

  /** Judges what may have changed, or with `anew` everything, and sends what is due. */
  turn(signal?: AbortSignal, anew = false): Promise<boolean> {
    return this.turns.add(() => this.takeTurn(signal, anew), { throwOnTimeout: true });
  }

  private async takeTurn(signal: AbortSignal | undefined, anew: boolean): Promise<boolean> {
    const { host, dispatcher, heartbeat } = this;
    const { ledger } = dispatcher;
    const { lineage } = await host.graph();
    if (host.syncBy === 'job') await this.listen();
    const ofSync = await this.ofSyncConfirmed();
    const isSyncDown = await this.isSyncDown(ofSync);
    // Half of a first sync is the past, and its failures are long over.
    const hasLineage = lineage.head.version > 0 && (!host.syncBy || heartbeat.lastGood > 0);
    // Exceptions expire, and changes grow old, with nothing stored.
    const hour = Math.floor(Date.now() / HOUR);
    const grounds = { version: lineage.head.version, hour, isSyncDown };
    if (!hasLineage || (isDeepStrictEqual(grounds, this.judged) && !anew)) {
      const isIdle = ledger.hasLoaded && !ledger.hasUnsaved && !(await dispatcher.hasWork(ofSync));
      return isIdle || dispatcher.dispatch(ofSync);
    }

    await Promise.all([ledger.load(), lineage.indexLoaded]);
    const whole = await this.whole();
    // Without the index, an audit of personal data fetches most edges from the store.
    const isAffordable = anew || lineage.indexState === 'ready' || hour !== this.judged?.hour;
    const standards = await this.standards();
    // The graph cannot take tags over, and without them it would find less personal data.
    const hasTags = isDeepStrictEqual(standards.personalTagKeys, host.personalTagKeys ?? []);
    const { verdicts, watch } = await this.judge.judge({
      whole,
      open: ledger.all('alert').filter(isOpen),
      watch: ledger.get('watch', 'watch'),
      standards,
      isSyncDown,
      withPolicies: whole.policies.length > 0 ? isAffordable && hasTags : this.isServing,
      signal,
    });
    const errors = Object.entries(watch.errors);
    for (const [condition, error] of errors)
      host.warn(`Alerts on ${condition} could not be judged: ${error}`);
    const isStored = await dispatcher.dispatch([...(await this.ofSync()), ...verdicts], watch);
    if (isStored && errors.length === 0) this.judged = grounds;
    return isStored;
  }

  /** For an instance that another syncs for, while the warehouse is awake. */
  async follow(): Promise<void> {
    const { dispatcher } = this;
    await Promise.all([dispatcher.ledger.load(), this.listen()]);
    // The other does not know of a silence that was ended here.
    if (dispatcher.ledger.hasUnsaved || (await dispatcher.hasWork([])))
      await dispatcher.dispatch(await this.ofSync());
  }

  /** Between turns, from memory. It touches the store only if there is something to send. */
  async look(): Promise<void> {
    const { dispatcher, host } = this;
    const isWorthIt = ({ isOfSync, outbox: { failures } }: Lane): boolean =>
      host.engine.transactional || isOfSync || (failures > 0 && failures <= TRIES_BETWEEN_TURNS);
    if (await dispatcher.hasWork(await this.ofSync(), isWorthIt))
      await dispatcher.dispatch(await this.ofSyncConfirmed());
  }

  private async begin(): Promise<void> {
    const { engine, syncBy } = this.host;
    if (syncBy) await this.heartbeat.begin(engine, (await this.standards()).patience);
    await this.follow();
  }

  /** Starts the timer. `ownUrl` is for the links in messages, where no public address is set. */
  watch(ownUrl: string): void {
    this.origin ??= ownUrl;
    this.isServing = true;
    const next = (work: Promise<void>): void =>
      void work
        .catch(
          (error: unknown) =>
            this.isClosed || this.host.warn(`Alerts could not be stored: ${messageOf(error)}`),
        )
        .then(() => {
          if (!this.isClosed) this.timer = setTimeout(() => next(this.look()), LOOK_EVERY).unref();
        });
    next(this.begin());
  }

  /** For Prometheus, from memory. Undefined until the store has been read. */
  async tally(): Promise<Tally | undefined> {
    const { ledger } = this.dispatcher;
    if (!ledger.hasLoaded) return undefined;
    // What waits for a webhook that has been removed will never go.
    const lanes = lanesOf(ledger, (await this.settings()).webhooks);
    const waiting = lanes.reduce((sum, { outbox }) => sum + outbox.queue.length, 0);
    const open = ledger.all('alert').filter(isOpen);
    const page = open.filter(({ severity }) => severity === 'page').length;
    return { page, ticket: open.length - page, waiting };
  }

  /** A post in hand gets a moment to finish and be struck out, or the next instance would send it again. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    const finished = Promise.all([this.dispatcher.close(), this.turns.onIdle()]);
    await pTimeout(finished, { milliseconds: FINISH_WITHIN, message: false });
  }
}
