/** The answer to `alerts`. Only here do the records meet a viewer. */
import type { VisibleLineage } from '@/lib/access/gate';
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { asking } from '@/lib/answers/asking';
import { refOf } from '@/lib/answers/describe';
import { ownersOf } from '@/lib/answers/owners';
import type {
  AlertsInput,
  ShownAlert,
  ShownAlerts,
  ShownSilence,
  ShownWebhook,
} from '@/lib/answers/shapes/alerts';
import type { Gap } from '@/lib/answers/shapes/common';
import { URGENCIES } from '@/lib/model/alerts';
import { groupBy } from '@/lib/model/multimap';
import { may } from '@/lib/model/rights';
import { formatTime, type Instant } from '@/lib/model/time';
import { counted, inWords } from '@/lib/model/wording';
import { leadOf, summaryOf } from './describe';
import { lanesOf, type Planning } from './plan';
import { CONDITIONS, isOpen, nodeOf, type Alert, type Condition, type Member, type Silence } from './records';
import { seesAllOf, silencing } from './silences';

const LISTED = 10;

const SUBJECTS: Record<Condition, string> = {
  sync: 'The sync',
  coverage: 'Coverage',
  incidents: 'Failures, lateness and schema changes',
  policies: 'Policies',
};

type OwnerOf = (node: number) => string | null;

interface Standing {
  alert: Alert;
  state: ShownAlert['state'];
  silencedUntil: Instant | undefined;
}

const timeOf = (time: Instant | null | undefined): string | null => (time ? formatTime(time) : null);

const nodesOf = (members: Member[]): number[] => members.flatMap((member) => nodeOf(member) ?? []);

function someOf(nodes: VisibleNodes, ids: number[]): ShownAlert['grouped'] {
  const shown = [...new Set(ids)].filter(nodes.isShown);
  return { total: shown.length, listed: shown.slice(0, LISTED).map((id) => refOf(nodes, id)) };
}

function shownAlert({ nodes, viewer }: VisibleLineage, ownerOf: OwnerOf, standing: Standing): ShownAlert {
  const { alert, state, silencedUntil } = standing;
  const cause = nodeOf(leadOf(nodes, alert) ?? '');
  const { rank } = nodes.inOrder();
  const affected = someOf(
    nodes,
    alert.affected.toSorted((a, b) => rank[a] - rank[b]),
  );
  // An owner is stored with one node of theirs, which may be hidden though another is not.
  const owned = [...nodesOf(alert.causes), ...alert.owners.map(({ node }) => node)];
  return {
    id: alert.id,
    kind: alert.kind,
    severity: alert.severity,
    state,
    summary: summaryOf(nodes, alert),
    cause: cause === undefined ? null : refOf(nodes, cause),
    policy: alert.policy,
    owners: [...new Set(owned.flatMap((node) => ownerOf(node) ?? []))].slice(0, LISTED),
    grouped: someOf(nodes, nodesOf(alert.members)),
    affected: viewer.sight.isWhole ? { ...affected, total: alert.affectedCount } : affected,
    began: formatTime(alert.began),
    fired: formatTime(alert.firedAt),
    resolved: timeOf(alert.resolvedAt),
    silenced_until: timeOf(silencedUntil),
    historic: alert.isHistoric,
    webhooks: may(viewer, 'administer') ? Object.keys(alert.told) : [],
  };
}

export function shownSilence(
  { viewer }: VisibleLineage,
  { id, name, kind, reason, by, until }: Silence,
): ShownSilence {
  return {
    id,
    name,
    kind,
    by,
    reason: viewer.sight.isWhole || viewer.name === by ? reason : null,
    until: formatTime(until),
  };
}

function shownWebhooks({ ledger, settings }: Planning): ShownWebhook[] {
  return [...groupBy(lanesOf(ledger, settings.webhooks), ({ webhook }) => webhook)].map(
    ([{ name, format, names }, lanes]) => {
      const outboxes = lanes.map(({ outbox }) => outbox);
      const waiting = outboxes.filter(({ queue }) => queue.length > 0);
      return {
        name,
        format,
        names,
        waiting: waiting.reduce((sum, { queue }) => sum + queue.length, 0),
        given_up: outboxes.reduce((sum, { givenUp }) => sum + givenUp, 0),
        last_sent: timeOf(Math.max(0, ...outboxes.flatMap(({ sentAt }) => sentAt))),
        error: [...waiting, ...outboxes].find(({ error }) => error !== null)?.error ?? null,
        next_try: waiting.length > 0 ? timeOf(Math.min(...waiting.map(({ retryAt }) => retryAt))) : null,
      };
    },
  );
}

function gapsOf({ ledger, now }: Planning, { viewer }: VisibleLineage, staleAfter: number): Gap[] {
  const watch = ledger.get('watch', 'watch');
  if (!watch) {
    const message =
      'Lineage has not been judged yet. A server does that once it has some, and after its first whole sync.';
    return [{ kind: 'no_lineage', message }];
  }
  const gaps = CONDITIONS.flatMap((condition): Gap[] => {
    const error = watch.errors[condition];
    const why = may(viewer, 'administer') ? `: ${error}` : '. An admin can see why.';
    const message = `${SUBJECTS[condition]} could not be judged, so those alerts stay as they were${why}`;
    return error === undefined ? [] : [{ kind: 'source_failing', message }];
  });
  if (now - watch.checkedAt > staleAfter)
    gaps.push({
      kind: 'source_failing',
      message: `Nothing has been judged since about ${formatTime(watch.checkedAt)}.`,
    });
  if (!watch.hasCritical && viewer.sight.isWhole)
    gaps.push({
      kind: 'no_tags',
      message: 'No dataset is tagged critical, so no failure or lateness raises an alert.',
    });
  return gaps;
}

function headOf({ firing, pages, silenced }: ShownAlerts['total'], { viewer }: VisibleLineage): string {
  const parts = [pages > 0 && counted(pages, 'page'), firing > pages && counted(firing - pages, 'ticket')];
  const scope = viewer.sight.isWhole ? '' : ' on what you may see';
  const state =
    firing === 0
      ? `No alert is firing${scope}`
      : `${counted(firing, 'alert')} ${firing === 1 ? 'is' : 'are'} firing${scope}: ${inWords.format(parts.filter((part) => part !== false))}`;
  return `${state}.${silenced > 0 ? ` ${silenced} ${silenced === 1 ? 'is' : 'are'} silenced.` : ''}`;
}

/** Those that a viewer may know of. Coverage is a figure about everything. */
function standingsFor({ ledger, whole, now }: Planning, { nodes, viewer }: VisibleLineage): Standing[] {
  const silencedUntil = silencing(whole, ledger.all('silence'), now);
  return ledger
    .all('alert')
    .filter((alert) =>
      alert.kind === 'coverage' ? viewer.sight.isWhole : leadOf(nodes, alert) !== undefined,
    )
    .map((alert): Standing => {
      if (!isOpen(alert)) return { alert, state: 'resolved', silencedUntil: undefined };
      const until = silencedUntil(alert);
      return { alert, state: until === undefined ? 'firing' : 'silenced', silencedUntil: until };
    });
}

function totalOf(all: Standing[]): ShownAlerts['total'] {
  const inState = (wanted: Standing['state']): Standing[] => all.filter(({ state }) => state === wanted);
  const firing = inState('firing');
  return {
    firing: firing.length,
    pages: firing.filter(({ alert }) => alert.severity === 'page').length,
    silenced: inState('silenced').length,
    resolved: inState('resolved').length,
  };
}

const nobody: OwnerOf = () => null;

/** Asked again, since a stored owner may be that of a hidden alias. If the store is down, the list does without. */
function ownersFor(lineage: VisibleLineage): Promise<OwnerOf> {
  return asking(lineage, undefined)
    .then(ownersOf)
    .catch(() => nobody);
}

function inListOrder({ alert: a }: Standing, { alert: b }: Standing): number {
  const byEnd = (b.resolvedAt ?? 0) - (a.resolvedAt ?? 0);
  const bySeverity = URGENCIES.indexOf(a.severity) - URGENCIES.indexOf(b.severity);
  return (
    byEnd ||
    bySeverity ||
    Number(a.isHistoric) - Number(b.isHistoric) ||
    b.began - a.began ||
    a.id.localeCompare(b.id)
  );
}

export async function shownAlerts(
  planning: Planning,
  lineage: VisibleLineage,
  input: AlertsInput,
  staleAfter: number,
): Promise<ShownAlerts> {
  const all = standingsFor(planning, lineage);
  const matching = all.filter(({ alert, state }) => {
    if (input.id !== undefined) return alert.id === input.id;
    return (input.state ? state === input.state : isOpen(alert)) && alert.kind === (input.kind ?? alert.kind);
  });
  const total = totalOf(all);
  const page = matching.sort(inListOrder).slice(input.offset, input.offset + input.limit);
  const ownerOf = page.length > 0 ? await ownersFor(lineage) : nobody;
  return {
    summary: headOf(total, lineage),
    gaps: gapsOf(planning, lineage, staleAfter),
    total,
    matched: matching.length,
    alerts: page.map((standing) => shownAlert(lineage, ownerOf, standing)),
    silences: planning.ledger
      .all('silence')
      .filter(({ name, until }) => until > planning.now && seesAllOf(lineage, name))
      .sort((a, b) => a.until - b.until)
      .map((silence) => shownSilence(lineage, silence)),
    webhooks: may(lineage.viewer, 'administer') ? shownWebhooks(planning) : null,
  };
}
