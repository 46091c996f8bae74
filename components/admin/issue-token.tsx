import * as Dialog from '@radix-ui/react-dialog';
import { useMutation } from '@tanstack/react-query';
import { Check, Copy, Plus } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Confirm, Field, FIELD, FormDialog } from '@/components/ui/form-dialog';
import { Prose } from '@/components/ui/prose';
import { formatMoment } from '@/components/wording/times';
import { DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS, takesPrefixes } from '@/lib/answers/shapes/access';
import type { OperationOutput } from '@/lib/answers/shapes/operations';
import { USER_ROLES, type UserRole } from '@/lib/model/rights';
import { useTokenChange } from './use-token-change';

const ROLES: Record<UserRole, string> = {
  viewer: 'Reads the lineage of what it may see',
  steward: 'Also declares lineage, and decides on personal data there',
  producer: 'Pushes OpenLineage events, and reads nothing',
  monitor: 'Scrapes the Prometheus metrics, and reads nothing else',
  auditor: 'Reads everything, and the audit log',
  admin: 'Does everything but issue tokens',
};

function NewToken({ token, name, expires_at }: OperationOutput<'issue-token'>): ReactNode {
  const copy = useMutation({ mutationFn: () => navigator.clipboard.writeText(token) });
  return (
    <>
      <p role="status">
        Copy the token for <b className="font-medium">{name}</b> now. It is not shown again.
      </p>
      <div className="flex items-end gap-2">
        <input
          readOnly
          autoFocus
          aria-label="Token"
          value={token}
          onFocus={(event) => event.target.select()}
          className={`${FIELD} font-mono`}
        />
        <button className="control" onClick={() => copy.mutate()}>
          {copy.isSuccess ? <Check className="text-good" /> : <Copy className="text-muted" />}
          <span aria-live="polite">
            {copy.isSuccess ? 'Copied' : copy.isError ? 'Not allowed to copy' : 'Copy'}
          </span>
        </button>
      </div>
      <p className="text-xs leading-5 text-muted">
        <Prose>
          {`Commands read it from \`HEADWATER_TOKEN\`; other clients send it as a bearer token. It expires on ${formatMoment(expires_at)}.`}
        </Prose>
      </p>
      <div className="flex justify-end">
        <Dialog.Close className="control control-primary">Done</Dialog.Close>
      </div>
    </>
  );
}

function IssueForm(): ReactNode {
  const issue = useTokenChange('issue-token');
  const [roles, setRoles] = useState<UserRole[]>(['viewer']);
  if (issue.data) return <NewToken {...issue.data} />;

  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const { name, days, sees = '' } = Object.fromEntries(new FormData(event.currentTarget));
    const lines = String(sees).split('\n');
    issue.mutate({ name, days, roles, sees: lines.filter((line) => line.trim()) });
  };
  const toggle = (role: UserRole): void =>
    setRoles(USER_ROLES.filter((each) => roles.includes(each) !== (each === role)));
  return (
    <form onSubmit={submit} className="space-y-4">
      <Field label="Name" hint="What will use it">
        <input name="name" required autoComplete="off" placeholder="airflow-prod" className={FIELD} />
      </Field>
      <fieldset className="text-xs">
        <legend className="mb-1 font-medium">Roles</legend>
        {USER_ROLES.map((role) => (
          <label key={role} className="flex min-h-6 items-center gap-2">
            <input
              type="checkbox"
              checked={roles.includes(role)}
              onChange={() => toggle(role)}
              className="accent-accent outline-offset-1"
            />
            <span className="w-16 shrink-0">{role}</span> <span className="text-muted">{ROLES[role]}</span>
          </label>
        ))}
      </fieldset>
      {takesPrefixes(roles) && (
        <Field label="Sees" hint="One prefix a line, or * for everything">
          <textarea
            name="sees"
            required
            rows={3}
            spellCheck={false}
            placeholder={'main.sales\ns3://lake/raw'}
            className={`${FIELD} font-mono`}
          />
        </Field>
      )}
      <Field label="Days until it expires" hint={`At most ${MAX_TOKEN_DAYS}`}>
        <input
          name="days"
          type="number"
          required
          min={1}
          max={MAX_TOKEN_DAYS}
          defaultValue={DEFAULT_TOKEN_DAYS}
          className={`${FIELD} max-w-24`}
        />
      </Field>
      <Confirm label="Issue" change={issue} />
    </form>
  );
}

export function IssueToken(): ReactNode {
  return (
    <FormDialog
      title="Issue a token"
      trigger={
        <button className="control control-primary">
          <Plus /> Issue a token
        </button>
      }
    >
      <IssueForm />
    </FormDialog>
  );
}
