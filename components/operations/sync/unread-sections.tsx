import { RotateCw, Trash2 } from 'lucide-react';
import { type FormEvent, type ReactNode, type RefObject, useRef } from 'react';
import { Awaited } from '@/components/states/awaited';
import { Ago } from '@/components/ui/ago';
import { Confirm, FormDialog } from '@/components/ui/form-dialog';
import { Name } from '@/components/ui/name';
import { Section } from '@/components/ui/section';
import type { UnreadEvent, UnreadKind, UnreadStatement } from '@/lib/answers/shapes/replay';
import { formatCount } from '@/lib/model/wording';
import { Action, CloseDialog, Fault, Note, PagedTable } from './parts';
import { usePaging, useSyncAnswer, useSyncChange } from './use-sync';

const ORIGINS: Record<UnreadEvent['origin'], string> = {
  push: 'Refused push',
  import: 'Refused in a file',
  fold: 'Accepted, not stored',
};

const COSTS: Record<UnreadKind, string> = {
  events: 'A discarded event is deleted, and no later release can read it. This cannot be undone.',
  statements:
    'A discarded statement leaves this list. Answers still state the gap, and a new release still reads it.',
};

interface DiscardProps {
  what: UnreadKind;
  /** Without it, all. */
  id?: string;
}

function DiscardForm({ what, id }: DiscardProps): ReactNode {
  const discard = useSyncChange('discard-unread');
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    discard.mutate({ what, ids: id ? [id] : 'all' });
  };
  return (
    <form onSubmit={submit} className="space-y-4">
      <p className="text-muted">{COSTS[what]}</p>
      <Confirm label="Discard" change={discard} />
      {discard.isSuccess && <CloseDialog />}
    </form>
  );
}

function Discard({
  what,
  id,
  returnTo,
}: DiscardProps & { returnTo: RefObject<HTMLElement | null> }): ReactNode {
  const one = what.slice(0, -1);
  const trigger = (
    <button
      className="control"
      aria-label={id ? `Discard the ${one} ${id.slice(0, 8)}` : `Discard all ${what}`}
    >
      <Trash2 className="text-muted" /> {!id && 'Discard all'}
    </button>
  );
  return (
    <FormDialog
      title={id ? `Discard this ${one}?` : `Discard all unread ${what}?`}
      trigger={trigger}
      returnTo={returnTo}
    >
      <DiscardForm what={what} id={id} />
    </FormDialog>
  );
}

function Reason({ of: { reason, excerpt, tried_by } }: { of: UnreadEvent | UnreadStatement }): ReactNode {
  return (
    <>
      {reason} <span className="text-muted">Last tried by release {tried_by}.</span>
      {excerpt === null ? (
        <span className="block text-muted">Its content is not kept.</span>
      ) : (
        <details>
          <summary className="w-fit cursor-pointer text-accent">What is kept</summary>
          <pre className="mt-1 rounded-md bg-sunken p-2 font-mono text-2xs whitespace-pre-wrap">
            {excerpt}
          </pre>
        </details>
      )}
    </>
  );
}

function Source({ of }: { of: UnreadEvent | UnreadStatement }): ReactNode {
  const isEvent = 'origin' in of;
  const time = isEvent ? of.kept_at : of.last_seen;
  return (
    <>
      <td>
        {isEvent ? <span className="font-medium">{ORIGINS[of.origin]}</span> : <Name>{of.target}</Name>}
        <span className="block text-muted">
          {isEvent ? of.sender : of.times > 1 ? `Seen ${formatCount(of.times)} times` : of.statement_id}
        </span>
      </td>
      <td className="text-muted">{time ? <Ago time={time} /> : '–'}</td>
    </>
  );
}

export function UnreadSection({ what }: { what: UnreadKind }): ReactNode {
  const paging = usePaging(what);
  const answer = useSyncAnswer(`unread-${what}`, paging.range);
  const retry = useSyncChange('retry-unread');
  const box = useRef<HTMLDivElement>(null);
  const columns = {
    Reason: '',
    [what === 'events' ? 'From' : 'Writes']: 'w-[28%]',
    When: 'w-32',
    Discard: 'w-20',
  };
  const actions = Boolean(answer.data?.total) && (
    <div className="flex gap-2">
      <Action busy={retry.isPending} onClick={() => retry.mutate({ what })} aria-label={`Retry the ${what}`}>
        <RotateCw className={retry.isPending ? 'motion-safe:animate-spin' : 'text-muted'} /> Retry
      </Action>
      <Discard what={what} returnTo={box} />
    </div>
  );
  return (
    <Section title={`Unread ${what}`} count={answer.data?.total} action={actions}>
      <div ref={box} tabIndex={-1} className="-outline-offset-2">
        <Awaited answer={answer}>
          {(list) => (
            <>
              {list.total === 0 ? (
                <Note>
                  {what === 'events' ? 'No event waits for a retry.' : 'No statement waits for a retry.'}
                </Note>
              ) : (
                <PagedTable
                  label={`List of unread ${what}`}
                  columns={columns}
                  paging={paging}
                  total={list.total}
                >
                  {('events' in list ? list.events : list.statements).map((each) => (
                    <tr key={each.id}>
                      <td>
                        <Reason of={each} />
                      </td>
                      <Source of={each} />
                      <td>
                        <Discard what={what} id={each.id} returnTo={box} />
                      </td>
                    </tr>
                  ))}
                </PagedTable>
              )}
              {'without_text' in list && list.without_text > 0 && (
                <Note>
                  Statements whose text was too long, or could not be cleared of its literals, and is not
                  kept: {formatCount(list.without_text)}.
                </Note>
              )}
            </>
          )}
        </Awaited>
        <div role="status" className="px-3 text-xs not-empty:border-t not-empty:py-2.5">
          {retry.error ? <Fault>{retry.error.message}</Fault> : retry.data?.summary}
        </div>
      </div>
    </Section>
  );
}
