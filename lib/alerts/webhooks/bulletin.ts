/** All that a message says, before it is put in a format. This is the only place where a name can enter one. */
import type { VisibleNodes } from '@/lib/access/visible-nodes';
import { summaryOf } from '@/lib/alerts/describe';
import { nodeOf, type Alert, type Telling } from '@/lib/alerts/records';
import type { Webhook } from '@/lib/alerts/settings';
import { ALERT_KINDS, ALERT_TITLES, type AlertKind, type Urgency } from '@/lib/model/alerts';
import { counted, inWords } from '@/lib/model/wording';
import { deliveryId } from './outbox';

/** Of a digest, which counts them all. */
const LISTED = 10;
const OWNERS_NAMED = 5;

interface Told {
  /** Of this telling of it, whichever message carries it. */
  delivery: string;
  id: string;
  status: 'firing' | 'resolved';
  kind: AlertKind;
  severity: Urgency;
  grouped: number;
  affected: number;
  link: string | null;
  /** Only with `names`. */
  summary?: string;
  owners?: string[];
}

export interface Bulletin {
  id: string;
  type: 'alert' | 'digest' | 'test';
  text: string;
  link: string | null;
  counts: { pages: number; tickets: number; resolved: number };
  alerts: Told[];
}

export interface Setting {
  webhook: Webhook;
  /** Where people open Headwater, if that is known. */
  origin: string | undefined;
  nodes: VisibleNodes;
}

function linkOf(origin: string | undefined, alert?: string): string | null {
  return origin === undefined ? null : `${origin}/operations?tab=alerts${alert ? `&alert=${alert}` : ''}`;
}

function toldOf({ webhook, origin, nodes }: Setting, alert: Alert, telling: Telling): Told {
  const { id, kind } = alert;
  const owners = [...new Set(alert.owners.map(({ owner }) => owner))].slice(0, OWNERS_NAMED);
  return {
    delivery: deliveryId(webhook.name, [{ alert: id, telling }]),
    id,
    status: telling === 'resolved' ? 'resolved' : 'firing',
    kind,
    severity: telling === 'resolved' ? alert.severity : telling,
    grouped: new Set(alert.members.flatMap((member) => nodeOf(member) ?? [])).size,
    affected: alert.affectedCount,
    link: linkOf(origin, id),
    ...(webhook.names && { summary: summaryOf(nodes, alert), owners }),
  };
}

function headline({ status, severity, kind, grouped, affected }: Told): string {
  if (status === 'resolved') return `Resolved: ${ALERT_TITLES[kind]}`;
  const counts = [
    grouped > 0 && `${counted(grouped, 'dataset')} grouped`,
    affected > 0 && `${affected} affected`,
  ];
  const figures = counts.filter(Boolean).join(', ');
  return `${severity === 'page' ? 'Page' : 'Ticket'}: ${ALERT_TITLES[kind]}${figures && ` (${figures})`}`;
}

function digestLine(all: Told[], { pages, tickets, resolved }: Bulletin['counts']): string {
  const states = [
    pages > 0 && counted(pages, 'page'),
    tickets > 0 && counted(tickets, 'ticket'),
    resolved > 0 && `${resolved} resolved`,
  ];
  const kinds = ALERT_KINDS.flatMap((kind) => {
    const { length } = all.filter((told) => told.kind === kind);
    return length > 0 ? `${ALERT_TITLES[kind]}: ${length}` : [];
  });
  return `${counted(all.length, 'alert')}: ${inWords.format(states.filter((each) => each !== false))} (${kinds.join('; ')})`;
}

export function bulletinOf(
  setting: Setting,
  id: string,
  items: { alert: Alert; telling: Telling }[],
): Bulletin {
  const all = items.map(({ alert, telling }) => toldOf(setting, alert, telling));
  const count = (wanted: Telling): number => items.filter(({ telling }) => telling === wanted).length;
  const counts = { pages: count('page'), tickets: count('ticket'), resolved: count('resolved') };
  if (all.length === 1)
    return { id, type: 'alert', text: headline(all[0]), link: all[0].link, counts, alerts: all };
  return {
    id,
    type: 'digest',
    text: digestLine(all, counts),
    link: linkOf(setting.origin),
    counts,
    alerts: all,
  };
}

export function testBulletin(id: string, origin: string | undefined): Bulletin {
  const counts = { pages: 0, tickets: 0, resolved: 0 };
  return {
    id,
    type: 'test',
    text: 'Test: alerts will arrive here',
    link: linkOf(origin),
    counts,
    alerts: [],
  };
}

/** For people: a line on each of the first few alerts, where names may be given. */
export function detailsOf({ type, alerts }: Bulletin): string[] {
  return alerts.slice(0, LISTED).flatMap((told) => {
    if (told.summary === undefined) return [];
    const owners = told.owners?.length ? ` Owned by ${inWords.format(told.owners)}.` : '';
    return `${type === 'digest' ? `${headline(told)}. ` : ''}${told.summary}${owners}`;
  });
}
