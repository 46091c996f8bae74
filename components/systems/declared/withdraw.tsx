import { Ban } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { operate } from '@/components/api/operate';
import { Confirm, Field, FIELD, FormDialog } from '@/components/ui/form-dialog';
import type { DeclarationRow } from '@/lib/answers/shapes/declared';
import { MAX_REMARK } from '@/lib/answers/shapes/stewards';
import { type OnChanged, useDeclarationChange } from './use-declaration-change';

interface Props {
  declaration: DeclarationRow;
  onChanged: OnChanged;
}

function WithdrawForm({ declaration, onChanged }: Props): ReactNode {
  // As it was on opening: the dialog covers any later change.
  const [{ name, revision, from }] = useState(declaration);
  const change = useDeclarationChange(
    (reason: unknown) => operate('withdraw-declaration', { name, revision, reason }),
    onChanged,
  );
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate(new FormData(event.currentTarget).get('reason'));
      }}
    >
      <p className="text-xs text-muted">
        Its edges end now, and still show for the past.{' '}
        {from === 'file' ? 'Importing the file again brings them back.' : 'This can be undone.'}
      </p>
      <Field label="Reason" hint="Kept in its history">
        <input name="reason" required autoComplete="off" maxLength={MAX_REMARK} className={FIELD} />
      </Field>
      <Confirm label="Withdraw" change={change} />
    </form>
  );
}

export function Withdraw(props: Props): ReactNode {
  const trigger = (
    <button className="control">
      <Ban className="text-muted" /> Withdraw
    </button>
  );
  return (
    <FormDialog trigger={trigger} title={`Withdraw ${props.declaration.label}`}>
      <WithdrawForm {...props} />
    </FormDialog>
  );
}
