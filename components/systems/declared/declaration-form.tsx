import { TriangleAlert } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { operate } from '@/components/api/operate';
import { Fault } from '@/components/operations/sync/parts';
import { Field, FIELD } from '@/components/ui/form-dialog';
import { Section } from '@/components/ui/section';
import { type Claim, type DeclarationRow, MAX_TITLE } from '@/lib/answers/shapes/declared';
import { MAX_REMARK } from '@/lib/answers/shapes/stewards';
import { isDatasetName } from '@/lib/model/names';
import { ColumnPairs, type Pair } from './column-pairs';
import { NameField, useCompletion } from './name-field';
import { type OnChanged, useDeclarationChange } from './use-declaration-change';

interface Props {
  start: Partial<Claim>;
  /** The one that is edited, as it is now. */
  existing?: DeclarationRow;
  onChanged: OnChanged;
  onCancel: () => void;
}

export function DeclarationForm({ start, existing, onChanged, onCancel }: Props): ReactNode {
  const [source, setSource] = useState(start.source ?? '');
  const [target, setTarget] = useState(start.target ?? '');
  const [pairs, setPairs] = useState<Pair[]>(
    (start.columns ?? []).map((pair) => ({ ...pair, target: pair.target ?? '' })),
  );
  // The one that this edit began from, however often the page asks again.
  const [revision, setRevision] = useState(existing?.revision);
  const [from, to] = [useCompletion(source), useCompletion(target)];
  const isRead = !isDatasetName(target.trim());

  const change = useDeclarationChange((texts: object) => {
    const input = {
      ...texts,
      source,
      target,
      columns: isRead ? pairs.map((pair) => ({ source: pair.source })) : pairs,
    };
    return existing
      ? operate('edit-declaration', { ...input, name: existing.name, revision })
      : operate('declare', input);
  }, onChanged);
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (!change.isPending) change.mutate(Object.fromEntries(new FormData(event.currentTarget)));
  };
  const isOvertaken = existing && existing.revision !== revision && !change.isPending;

  return (
    <Section title={existing ? 'Edit' : 'Declare lineage'}>
      <form onSubmit={submit} className="space-y-4 p-4">
        <div className="grid gap-4 md:grid-cols-2">
          <NameField
            label="Source"
            example="kafka://broker:9092/clicks"
            autoFocus
            value={source}
            onChange={setSource}
            completion={from}
          />
          <NameField
            label="Target"
            example="main.raw.clicks or model://risk/churn"
            value={target}
            onChange={setTarget}
            completion={to}
          />
        </div>
        <ColumnPairs
          pairs={pairs}
          onChange={setPairs}
          known={{ source: from.columns, target: to.columns }}
          isRead={isRead}
        />
        <Field label="Carried by" hint="Optional: the connector, function or notebook">
          <input
            name="title"
            maxLength={MAX_TITLE}
            autoComplete="off"
            defaultValue={start.title ?? ''}
            className={FIELD}
          />
        </Field>
        <Field label="Reason" hint="Shown with your name to whoever sees both ends">
          <textarea
            name="reason"
            required
            rows={2}
            maxLength={MAX_REMARK}
            defaultValue={start.reason}
            className={FIELD}
          />
        </Field>
        {isOvertaken ? (
          <p role="alert" className="flex flex-wrap items-center gap-2 text-xs">
            <TriangleAlert className="text-warn" />
            {existing.changed_by} changed this meanwhile, as the history below shows. Yours is not saved.
            <button
              type="button"
              className="control"
              onClick={() => (setRevision(existing.revision), change.reset())}
            >
              Go on with mine
            </button>
          </p>
        ) : (
          change.error && <Fault>{change.error.message}</Fault>
        )}
        <div className="flex justify-end gap-2">
          <button type="button" className="control" onClick={onCancel}>
            Cancel
          </button>
          <button
            aria-disabled={change.isPending}
            className="control control-primary aria-disabled:opacity-60"
          >
            {change.isPending ? 'Saving…' : existing ? 'Save' : 'Declare'}
          </button>
        </div>
      </form>
    </Section>
  );
}
