import { QUESTIONS } from '@/lib/answers/shapes/questions';
import { formatName } from '@/lib/model/names';
import { DAY, formatTime } from '@/lib/model/time';
import type { Server } from '../server';

/** What the questions are about. */
export interface Subjects {
  column: string;
  table: string;
  /** The table's short name. */
  label: string;
  /** A column that feeds the column. */
  source: string;
  job: string;
  /** A column that is tagged as personal. */
  identifier: string;
  declaration: string;
  since: string;
  /** Of a link that was copied after the store's first batch. */
  at: string;
  version: string;
}

export async function subjectsAround(server: Server, column: string): Promise<Subjects> {
  const { trace, pii, declarations } = QUESTIONS;
  const above = await server.ask('trace', { node: column, direction: 'up', depth: '1' }, trace.output);
  const tagged = await server.ask('pii', { status: 'tagged', limit: '1' }, pii.output);
  const declared = await server.ask('declarations', {}, declarations.output);
  const { root, nodes, processes } = above.value;
  const [identifier] = tagged.value.findings;
  return {
    column,
    table: root.dataset,
    label: root.dataset.slice(root.dataset.lastIndexOf('.') + 1),
    source: formatName(nodes[0].dataset, nodes[0].column),
    job: processes[0].name,
    identifier: formatName(identifier.dataset, identifier.column),
    declaration: declared.value.declarations[0].name,
    since: formatTime(Date.now() - 7 * DAY),
    at: formatTime(Date.now()),
    version: '1',
  };
}
