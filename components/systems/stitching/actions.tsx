import { Merge } from 'lucide-react';
import type { ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { Subjects } from '@/components/personal/review/decide';
import { RecordingDialog } from '@/components/personal/review/recording-dialog';
import { Prose } from '@/components/ui/prose';
import type { Match } from '@/lib/answers/shapes/stitching';
import { HideField, NameField, ReasonField, RenamesField, renamesIn, useIsAdmin } from './fields';

interface Props {
  name: string;
  onDone: () => void;
}

/** Without a `match`, the steward names the other dataset. */
export function MergeAction({ name, match, onDone }: Props & { match?: Match }): ReactNode {
  const isAdmin = useIsAdmin();
  async function record({
    dataset = match?.dataset.name ?? '',
    renames,
    reason,
    hide,
  }: Record<string, string>): Promise<string> {
    return (
      await operate('merge', { name, dataset, renames: renamesIn(renames), reason, hide: Boolean(hide) })
    ).summary;
  }
  const trigger = (
    <button className="control" aria-label={`Merge ${name} with ${match?.dataset.name ?? 'another dataset'}`}>
      <Merge className="text-muted" /> {match ? 'Merge' : 'Merge with…'}
    </button>
  );
  return (
    <RecordingDialog
      title="Merge two names"
      confirm="Merge"
      trigger={trigger}
      record={record}
      onDone={onDone}
    >
      <Subjects names={match ? [name, match.dataset.name] : [name]} />
      {!match && <NameField name="dataset" label="Is the dataset" hint="Such as main.sales.orders" />}
      <p className="text-xs leading-5 text-muted">
        They become one dataset, under the second name. Columns of one name meet by themselves. Do not merge a
        table with a copy of it. A merge can be undone.
      </p>
      {match && match.unmatched.length > 0 && (
        <p className="text-xs leading-5">
          <Prose>{`Without a partner: ${match.unmatched.map((column) => `\`\` ${column} \`\``).join(' ')}`}</Prose>
        </p>
      )}
      <RenamesField hint="Optional: OLD = NEW, one a line" renames={match?.renames} />
      <ReasonField />
      {isAdmin && <HideField />}
    </RecordingDialog>
  );
}

interface ReasonedProps {
  /** Of the button, and of the dialog's own. */
  label: string;
  title: string;
  names: string[];
  change: (reason: string) => Promise<{ summary: string }>;
  onDone: () => void;
}

/** A change that takes nothing but a reason. */
export function ReasonedAction({ label, title, names, change, onDone }: ReasonedProps): ReactNode {
  const trigger = (
    <button className="control" aria-label={`${label}: ${names.join(' and ')}`}>
      {label}
    </button>
  );
  const record = async ({ reason }: Record<string, string>): Promise<string> =>
    (await change(reason)).summary;
  return (
    <RecordingDialog title={title} confirm={label} trigger={trigger} record={record} onDone={onDone}>
      <Subjects names={names} />
      <ReasonField />
    </RecordingDialog>
  );
}

/** Without a `dataset`, it says that lineage truly ends at the name. */
export function DismissAction({ name, dataset, onDone }: Props & { dataset?: string }): ReactNode {
  return (
    <ReasonedAction
      label="Dismiss"
      title={dataset ? 'These are two datasets' : 'Lineage truly starts or ends here'}
      names={dataset ? [name, dataset] : [name]}
      change={(reason) => operate('dismiss', { name, dataset, reason })}
      onDone={onDone}
    />
  );
}
