import type { Asking } from '@/lib/answers/asking';
import type { Gap } from '@/lib/answers/shapes/common';
import { counted } from '@/lib/model/wording';
import type { ChangeLog } from './change-log';

/** Counts the shown datasets among some nodes whose columns could change unseen. */
export function schemaGap({ lineage: { nodes }, at }: Asking, log: ChangeLog, scope: number[]): Gap[] {
  const { length: count } = scope.filter(
    (id) => nodes.isShown(id) && !log.hasSchema(id, at) && nodes.role(id) === 'dataset',
  );
  const message = `No schema is stored for ${counted(count, 'dataset')}, so a change to their columns would not show.`;
  return count === 0 ? [] : [{ kind: 'no_schema', message, count }];
}
