/** The operations on alerts. The desk has checked the role; names pass the gate. */
import { randomBytes } from 'node:crypto';
import type { VisibleLineage } from '@/lib/access/gate';
import { requirePermission, type Viewer } from '@/lib/access/viewer';
import type { Silence } from '@/lib/alerts/records';
import { shownAlerts, shownSilence } from '@/lib/alerts/shown';
import { coverOf, seesAllOf } from '@/lib/alerts/silences';
import { testBulletin } from '@/lib/alerts/webhooks/bulletin';
import { FORMATS } from '@/lib/alerts/webhooks/formats';
import { post } from '@/lib/alerts/webhooks/post';
import { MAX_SILENCE_DAYS, type SilenceInput } from '@/lib/answers/shapes/alerts';
import type { Gap } from '@/lib/answers/shapes/common';
import { Problem } from '@/lib/model/errors';
import { foldCase } from '@/lib/model/names';
import { may } from '@/lib/model/rights';
import { DAY, formatTime, HOUR, MINUTE, parseTime, type Instant } from '@/lib/model/time';
import { counted } from '@/lib/model/wording';
import type { Perform } from '@/lib/server/perform';
import type { Service } from '@/lib/server/service';
import type { Chore } from './upkeep';

const MAX_SILENCES = 200;
const AS_LAST_READ: Gap = {
  kind: 'source_failing',
  message: 'The store does not answer, so these are as last read.',
};

export const JUDGE_ALERTS: Chore = {
  kind: 'alerts',
  every: 0,
  run: async ({ alerts }, signal) => void (await alerts.turn(signal)),
};

async function lineageOf(service: Service, viewer: Viewer): Promise<VisibleLineage> {
  return (await service.graph()).gate.open(viewer);
}

const alerts: Perform<'alerts'> = async (service, viewer, input) => {
  const { dispatcher } = service.alerts;
  const unread: Gap[] = [];
  // Every open page asks for the totals, and must not keep a warehouse awake.
  if (!dispatcher.ledger.hasLoaded) await dispatcher.ledger.load();
  else if (input.limit > 0) await dispatcher.ledger.load().catch(() => unread.push(AS_LAST_READ));
  const staleAfter = 2 * HOUR + 3 * service.settings.syncMinutes * MINUTE;
  const answer = await shownAlerts(
    await dispatcher.planning(),
    await lineageOf(service, viewer),
    input,
    staleAfter,
  );
  if (answer.alerts.some(({ kind }) => kind === 'violation'))
    await service.records.audit.record(viewer, 'view_personal_data', 'violations', 'alerts');
  return { ...answer, gaps: [...unread, ...answer.gaps] };
};

const checkAlerts: Perform<'check-alerts'> = async (service, viewer) => {
  await (await service.graph()).lineage.refresh();
  await service.records.audit.recordChange(viewer, 'check_alerts', 'alerts', async () => {
    if (!(await service.alerts.turn(undefined, true)))
      throw new Problem('store_busy', 'Another instance is sending alerts. Try again in a moment.');
  });
  const { summary, gaps } = await alerts(service, viewer, { limit: 0, offset: 0 });
  return { summary: [summary, ...gaps.map(({ message }) => message)].join(' ') };
};

function endOf({ hours = 0, until }: SilenceInput, now: Instant): Instant {
  const end = until === undefined ? now + Math.ceil(hours * HOUR) : parseTime(until);
  if (end <= now) throw new Problem('bad_input', `until (${formatTime(end)}) has passed.`);
  if (end > now + MAX_SILENCE_DAYS * DAY)
    throw new Problem('bad_input', `A silence may last at most ${MAX_SILENCE_DAYS} days.`);
  return end;
}

/** Only an admin may silence the sync and coverage, which are everyone's. */
const mayChange = (lineage: VisibleLineage, name: string): boolean =>
  name === '*' ? may(lineage.viewer, 'administer') : seesAllOf(lineage, name);

async function activeSilences({ alerts: { dispatcher } }: Service): Promise<Silence[]> {
  await dispatcher.ledger.load();
  return dispatcher.ledger.all('silence').filter(({ until }) => until > Date.now());
}

const silence: Perform<'silence'> = async (service, viewer, input) => {
  const { name, kind = null, reason } = input;
  if (name !== '*' && (kind === 'sync' || kind === 'coverage'))
    throw new Problem(
      'bad_input',
      `Alerts of the kind ${kind} have no dataset. Silence them with the name *.`,
    );
  const { dispatcher } = service.alerts;
  const lineage = await lineageOf(service, viewer);
  const record = {
    id: randomBytes(6).toString('hex'),
    name,
    kind,
    reason,
    by: viewer.name,
    from: Date.now(),
    until: endOf(input, Date.now()),
  };
  const store = async (): Promise<void> => {
    if (name === '*') requirePermission(viewer, 'administer');
    if (!mayChange(lineage, name))
      throw new Problem('forbidden', 'You may silence only a name or prefix that you see all of.');
    if ((await activeSilences(service)).length >= MAX_SILENCES)
      throw new Problem(
        'too_many',
        `There may be at most ${MAX_SILENCES} silences. End one, or use a wider prefix.`,
      );
    await dispatcher.ledger.write([{ type: 'silence', record }]);
  };
  const detail = `${kind ?? 'all kinds'} until ${formatTime(record.until)}: ${reason}`;
  await service.records.audit.recordChange(viewer, 'silence', name, store, detail);

  const covered = lineage.nodes
    .visible()
    .filter((id) => lineage.nodes.role(id) !== 'process')
    .filter(coverOf(lineage, name));
  const scope =
    name === '*'
      ? ''
      : covered.length > 0
        ? ` It covers ${counted(covered.length, 'dataset')}.`
        : ' Nothing known has that name: check its spelling.';
  return {
    summary: `Silenced until ${formatTime(record.until)}.${scope}`,
    silence: shownSilence(lineage, record),
  };
};

const unsilence: Perform<'unsilence'> = async (service, viewer, { silence: wanted }) => {
  const { dispatcher } = service.alerts;
  const lineage = await lineageOf(service, viewer);
  const chosen = (await activeSilences(service)).filter(
    ({ id, name }) => (id === wanted || foldCase(name) === foldCase(wanted)) && mayChange(lineage, name),
  );
  if (chosen.length === 0)
    throw new Problem('unknown_name', 'No silence that you may end has that id or name.');
  await service.records.audit.recordChanges(
    viewer,
    'unsilence',
    chosen.map(({ name, kind }) => ({ subject: name, detail: kind ?? 'all kinds' })),
    () =>
      dispatcher.ledger.write(
        chosen.map((each) => ({ type: 'silence', record: { ...each, until: Date.now() } })),
      ),
  );
  return {
    summary: `Ended ${counted(chosen.length, 'silence')}. What is still firing is sent with the next check.`,
  };
};

const testWebhook: Perform<'test-webhook'> = async (service, viewer, { name: wanted }) => {
  const { webhooks } = await service.alerts.settings();
  if (webhooks.length === 0)
    throw new Problem('bad_input', 'No webhook is set. Put its address in HEADWATER_WEBHOOK.');
  const chosen = webhooks.filter(({ name }) => name === (wanted ?? name));
  const names = (list: typeof webhooks): string[] => list.map(({ name }) => name);
  if (chosen.length === 0) throw new Problem('unknown_name', 'No webhook has that name.', names(webhooks));
  await service.records.audit.record(viewer, 'test_webhook', names(chosen).join(', '));
  const results = await Promise.all(
    chosen.map(async ({ name, url, format }) => {
      const id = randomBytes(16).toString('hex');
      const failure = await post(url, id, FORMATS[format](testBulletin(id, service.alerts.origin)));
      return { name, error: failure?.error ?? null };
    }),
  );
  const taken = results.filter(({ error }) => error === null).length;
  return { summary: `${taken} of ${counted(results.length, 'webhook')} took the test message.`, results };
};

export const ALERT_PERFORMERS = {
  alerts,
  'check-alerts': checkAlerts,
  silence,
  unsilence,
  'test-webhook': testWebhook,
};
