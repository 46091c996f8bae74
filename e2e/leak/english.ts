/** `ask` takes its names inside a sentence, where they may be short, partial or mistyped. */
import { VISIBLE_TABLE } from './lakehouse';
import { type Kind, marker as m } from './markers';

export const ASK_PATH = '/api/v1/ask';

const OF_A_NAME = [
  'what feeds %',
  'what depends on %',
  'what breaks if I drop %',
  'why is % wrong',
  'which jobs write to %',
  'who reads %',
  'what changed above % since 2020-01-01',
  'why is lineage missing for %',
];
const SECRETS: Kind[] = ['table', 'column', 'oldname', 'staging', 'jobname', 'dashboardtitle', 'metricname'];

/** Whole, it would be taken for the asker's own word; a correction would name the secret. */
const mistyped = (kind: Kind) => m(kind).replace(/(.)(.)0$/, '$2$10');

/** Those with a marker are asked again about an unknown name, and must get the same reply. */
export const ASKED = [
  ...[VISIBLE_TABLE, 'staff.id', 'costs', 'pay'].flatMap((name) =>
    OF_A_NAME.map((q) => q.replace('%', name)),
  ),
  ...SECRETS.flatMap((kind) => [
    `what feeds ${m(kind)}`,
    `what feeds ${mistyped(kind)}`,
    `who owns ${m(kind)}`,
  ]),
  // A column's name that hidden tables have too, and a visible one under a hidden place.
  'what feeds id',
  `what feeds ${m('table')}.id`,
  `what feeds ${m('schema')}.staff`,
  `what is unused in farm_${m('catalog')}`,
  `what breaks if the ${m('jobname')} job fails`,
  `what does ${m('owner')} own`,
  `which tables hold ${m('loneclass')}`,
  `which tables hold ${mistyped('loneclass')}`,
  'where does email end up',
  'where is personal data',
  'any policy violations?',
  'what is failing',
];
