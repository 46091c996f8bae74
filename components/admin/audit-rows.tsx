import clsx from 'clsx';
import {
  Archive,
  ArchiveRestore,
  ArrowDownToLine,
  ArrowUpFromLine,
  Ban,
  Bell,
  BellOff,
  BellRing,
  CircleDot,
  CircleX,
  Eye,
  Gavel,
  KeyRound,
  Lock,
  LogIn,
  LogOut,
  type LucideIcon,
  Merge,
  RefreshCw,
  RotateCw,
  Scissors,
  Send,
  Trash2,
  Shrink,
  Spline,
  Webhook,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { RecordTable } from '@/components/ui/record-table';
import { formatMoment } from '@/components/wording/times';
import type { ListedEntry } from '@/lib/answers/shapes/access';
import type { AuditAction } from '@/lib/model/rights';

type Look = [label: string, icon: LucideIcon, colour?: string];

export const ACTIONS: Record<AuditAction, Look> = {
  view_personal_data: ['Viewed personal data', Eye],
  export: ['Exported', ArrowDownToLine],
  import: ['Imported', ArrowUpFromLine],
  sync: ['Synced', RefreshCw],
  push: ['Pushed events', Send],
  retry: ['Retried', RotateCw],
  discard: ['Discarded', Trash2],
  declare: ['Declared lineage', Spline],
  decide: ['Decided', Gavel],
  stitch: ['Stitched names', Merge],
  silence: ['Silenced alerts', BellOff],
  unsilence: ['Ended a silence', Bell],
  check_alerts: ['Checked alerts', BellRing],
  test_webhook: ['Tested a webhook', Webhook],
  prune: ['Pruned', Scissors],
  compact: ['Compacted', Shrink],
  backup: ['Backed up', Archive],
  restore: ['Restored', ArchiveRestore],
  issue_token: ['Issued a token', KeyRound],
  revoke_token: ['Revoked a token', Ban],
  sign_in: ['Signed in', LogIn],
  sign_out: ['Signed out', LogOut],
  refused: ['Refused', Lock, 'text-warn'],
  failed: ['Failed', CircleX, 'text-bad'],
};

const COLUMNS = { Time: 'w-44', Actor: 'w-[26%]', Action: 'w-44', Subject: '' };

function AuditRow({
  entry: { time, actor, proof, action, subject, detail },
}: {
  entry: ListedEntry;
}): ReactNode {
  const [label, Icon, colour]: Look = ACTIONS[action as AuditAction] ?? [action, CircleDot];
  return (
    <tr>
      <td className="text-muted tabular-nums">
        <time dateTime={time} title={time}>
          {formatMoment(time)}
        </time>
      </td>
      <td>
        {actor} {proof !== actor && <Badge title="How they proved who they are">{proof}</Badge>}
      </td>
      <td>
        <span className={clsx('flex items-center gap-1.5', colour)}>
          <Icon className={colour ?? 'text-muted'} /> {label}
        </span>
      </td>
      <td className="font-mono">
        {subject} <span className="text-2xs text-muted">{detail}</span>
      </td>
    </tr>
  );
}

export function AuditRows({ entries, busy }: { entries: ListedEntry[]; busy: boolean }): ReactNode {
  return (
    <RecordTable label="Entries" columns={COLUMNS} busy={busy} stacks>
      {entries.map((entry, index) => (
        <AuditRow key={index} entry={entry} />
      ))}
    </RecordTable>
  );
}
