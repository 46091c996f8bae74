import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Tally } from '@/lib/alerts/alerting';
import { URGENCIES } from '@/lib/model/alerts';
import { messageOf } from '@/lib/model/errors';
import type { Service } from '@/lib/server/service';
import type { Reply } from '@/lib/server/traffic/responses';
import { GRAPH_GAUGES, readVitals, STORE_GAUGES, type GaugeOf, type Sample, type Vitals } from './vitals';

const BUCKETS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

const PROCESS_GAUGES: Record<string, GaugeOf<Service>> = {
  requests_in_hand: { help: 'Requests that are being answered.', read: ({ traffic }) => [[traffic.inHand]] },
};

const ALERT_GAUGES: Record<string, GaugeOf<Tally>> = {
  alerts_open: {
    help: 'Alerts that are not resolved, silenced ones included.',
    labels: ['severity'],
    read: (tally) => URGENCIES.map((severity) => [tally[severity], { severity }]),
  },
  alert_messages_waiting: {
    help: 'Messages that a webhook has not yet taken.',
    read: ({ waiting }) => [[waiting]],
  },
};

/** One registry has them for the whole process, since each call starts monitors that never stop. */
let ofProcess: Registry | undefined;

function processRegistry(): Registry {
  if (ofProcess) return ofProcess;
  ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  // Gauges with a counter's name, which Prometheus' linter refuses. Each is there by type too.
  for (const counted of ['handles', 'requests', 'resources'])
    ofProcess.removeSingleMetric(`nodejs_active_${counted}_total`);
  return ofProcess;
}

/** A server's figures for Prometheus. A scrape never sends a statement to a warehouse. */
export class Metrics {
  private readonly registry = Registry.merge([processRegistry()]);
  private vitals: Vitals | undefined;
  private wasScraped = false;

  constructor(
    private readonly service: Service,
    private readonly warn: (message: string) => void,
  ) {
    const requests = new Histogram({
      name: 'headwater_request_duration_seconds',
      help: 'The time to answer a request, by route and status.',
      labelNames: ['route', 'status'],
      buckets: BUCKETS,
      registers: [this.registry],
    });
    service.traffic.onFinished(({ route, status, ms }) => {
      requests.observe({ route, status }, ms / 1000);
      // Also one that was refused, whose token another instance may just have issued.
      if (route === 'metrics') this.wasScraped = true;
    });
  }

  /** For while the warehouse is awake anyway. It does nothing unless there has been a scrape since the last time. */
  async afterPass(): Promise<void> {
    const { store, records } = this.service;
    if (!this.wasScraped || store.engine.name === 'duckdb') return;
    this.wasScraped = false;
    await Promise.all([this.readStore(), records.tokens.readAgain().catch(this.report)]);
  }

  /** What was read before stays, and its age shows: a store that is down is when metrics matter most. */
  private async readStore(): Promise<void> {
    await readVitals(this.service.store.engine).then((vitals) => (this.vitals = vitals), this.report);
  }

  private readonly report = (error: unknown): void =>
    this.warn(`The store could not be read for the metrics: ${messageOf(error)}`);

  async scrape(): Promise<Reply> {
    const { service } = this;
    if (service.store.engine.name === 'duckdb') await this.readStore();
    const { lineage } = await service.graph();
    const tally = await service.alerts.tally();
    const now = new Registry();
    addGauges(now, PROCESS_GAUGES, service);
    if (tally) addGauges(now, ALERT_GAUGES, tally);
    addGauges(now, GRAPH_GAUGES, lineage);
    if (this.vitals) addGauges(now, STORE_GAUGES, { vitals: this.vitals, lineage });
    addWarehouseCounters(now, service);
    return {
      status: 200,
      headers: { 'content-type': this.registry.contentType, 'cache-control': 'no-store' },
      body: await Registry.merge([this.registry, now]).metrics(),
    };
  }
}

function addGauges<Subject>(
  registry: Registry,
  gauges: Record<string, GaugeOf<Subject>>,
  subject: Subject,
): void {
  for (const [name, { help, labels = [], read }] of Object.entries(gauges)) {
    const samples = read(subject).filter(
      (sample): sample is [number, Sample[1]] => typeof sample[0] === 'number',
    );
    if (samples.length === 0) continue;
    const gauge = new Gauge({ name: `headwater_${name}`, help, labelNames: labels, registers: [registry] });
    for (const [value, own = {}] of samples) gauge.set(own, value);
  }
}

function addWarehouseCounters(registry: Registry, { meter }: Service): void {
  const { work, questions } = meter.totals();
  const counter = (name: string, help: string): Counter =>
    new Counter({
      name: `headwater_warehouse_${name}_total`,
      help,
      labelNames: ['use'],
      registers: [registry],
    });
  const statements = counter('statements', 'Statements that this process has sent to a warehouse.');
  const time = counter('seconds', 'The time for which this process has waited for a warehouse.');
  for (const [use, usage] of Object.entries({ work, questions })) {
    statements.inc({ use }, usage.statements);
    time.inc({ use }, usage.ms / 1000);
  }
}
