/** Parts of events as producers send them, for tests. */
import { formatTime, MINUTE, type Instant } from '@/lib/model/time';
import { readEvent, type LineageEvent } from './event';

export const minute = (count: number): Instant => Date.UTC(2026, 2, 5, 12) + count * MINUTE;

export function table(name: string, ...facets: object[]): object {
  return {
    namespace: 'unitycatalog://example.com',
    name: `farm.main.${name}`,
    facets: Object.assign({}, ...facets),
  };
}

/** `source` is `table.field`, and each use is `TYPE SUBTYPE`. */
export function field(source: string, ...uses: string[]): object {
  const [name, ...path] = source.split('.');
  const transformations = uses.map((use) => use.split(' ')).map(([type, subtype]) => ({ type, subtype }));
  return { ...table(name), field: path.join('.'), transformations };
}

export function lineage(fields: Record<string, object[]>, dataset: object[] = []): object {
  const entries = Object.entries(fields).map(([name, inputFields]) => [name, { inputFields }]);
  return { columnLineage: { fields: Object.fromEntries(entries), dataset } };
}

export function change(lifecycleStateChange: string, previousIdentifier?: object): object {
  return { lifecycleStateChange: { lifecycleStateChange, previousIdentifier } };
}

export function sent(eventType: string, at: number, parts: object = {}): object {
  const job = { namespace: 'farm', name: 'Load' };
  return { eventType, eventTime: formatTime(minute(at)), run: { runId: 'run-1' }, job, ...parts };
}

export function event(eventType: string, at: number, parts: object = {}): LineageEvent {
  return readEvent(sent(eventType, at, parts));
}
