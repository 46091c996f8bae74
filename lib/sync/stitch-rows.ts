import { stitchKey, type Stitch } from '@/lib/model/stitch';
import type { Columns } from '@/lib/model/system-tables';
import type { Row } from '@/lib/store/engine';
import { pack } from '@/lib/store/packed';

/** Those of the table `stitch`, but for its version. */
export const STITCH_COLUMNS: Columns = {
  kind: 'string',
  name: 'string',
  name_key: 'string',
  same_as: 'string',
  same_as_key: 'string',
  metastore: 'string',
  renames: 'string',
  stands: 'boolean',
  reason: 'string',
  actor: 'string',
  decided_at: 'bigint',
};

export function stitchRow({ sameAs, renames, at, ...stitch }: Stitch): Row {
  return {
    ...stitch,
    name_key: stitchKey(stitch.kind, stitch.name),
    same_as: sameAs,
    same_as_key: stitchKey(stitch.kind, sameAs),
    renames: pack(renames.map(({ table, from, to }) => [table, from, to])),
    decided_at: at,
  };
}
