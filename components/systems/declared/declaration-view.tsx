import { ArrowLeft, Pencil, Undo2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useEffect, useRef } from 'react';
import { operate } from '@/components/api/operate';
import { useAnswer } from '@/components/api/use-answer';
import { useTime } from '@/components/api/use-time';
import { Action, Fault } from '@/components/operations/sync/parts';
import { Awaited } from '@/components/states/awaited';
import { EdgeRows } from '@/components/systems/edge-rows';
import { Badge } from '@/components/ui/badge';
import { useMayDeclare } from '@/components/ui/declare-link';
import { Facts } from '@/components/ui/facts';
import { Pager } from '@/components/ui/pager';
import { Prose } from '@/components/ui/prose';
import { Section } from '@/components/ui/section';
import type { Declaration, DeclarationChanged } from '@/lib/answers/shapes/declared';
import { lineageHref } from '@/lib/model/addresses';
import { DeclarationForm } from './declaration-form';
import { History } from './history';
import { type OnChanged, useDeclarationChange } from './use-declaration-change';
import { useDeclaredView } from './use-declared-view';
import { Withdraw } from './withdraw';

const PAIRS_OF_PAGE = 20;

interface Props {
  /** The last change that was made on this page. */
  changed: DeclarationChanged | undefined;
  onChanged: OnChanged;
}

function Details({ answer, changed, onChanged }: Props & { answer: Declaration }): ReactNode {
  const { declaration, edges, history } = answer;
  const { name, revision, from, state, target } = declaration;
  const [{ form, page }, set] = useDeclaredView();
  const at = useTime();
  const mayChange = useMayDeclare();
  const mayRevise = mayChange && from === 'app';
  const { claim } = history[0];
  const isEditing = form && mayRevise;
  const undo = useDeclarationChange(
    (to?: number) => operate('undo-declaration', { name, revision, to }),
    onChanged,
  );

  // The form, dialog or button that had the focus may be gone.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (!isEditing) heading.current?.focus();
  }, [changed, isEditing]);

  return (
    <>
      <div className="space-y-3">
        <div className="flex items-center gap-2">
          <h2 ref={heading} tabIndex={-1} className="text-base font-semibold wrap-anywhere outline-none">
            {declaration.label}
          </h2>
          {state === 'withdrawn' && <Badge>Withdrawn</Badge>}
        </div>
        <p role="status" className="wrap-anywhere empty:hidden">
          {changed?.name === name && changed.revision === revision && <Prose>{changed.summary}</Prose>}
        </p>
        <Facts
          facts={{
            Author: declaration.authors.join(', '),
            Reason: state === 'standing' && declaration.reason,
            'Imported by': from === 'file' && state === 'standing' && declaration.changed_by,
            Name: <code className="font-mono text-2xs">{name}</code>,
          }}
        />
        {!isEditing && (
          <div className="flex flex-wrap gap-2 empty:hidden">
            {target && state === 'standing' && (
              <Link className="control" href={lineageHref(target, at)} prefetch={false}>
                Show lineage
              </Link>
            )}
            {mayRevise && claim && (
              <button className="control" onClick={() => set({ form: true })}>
                <Pencil className="text-muted" /> Edit
              </button>
            )}
            {mayChange && state === 'standing' && (
              <Withdraw declaration={declaration} onChanged={onChanged} />
            )}
            {mayRevise && (
              <Action busy={undo.isPending} onClick={() => undo.mutate(undefined)}>
                <Undo2 className="text-muted" /> Undo the last change
              </Action>
            )}
          </div>
        )}
        {undo.error && <Fault>{undo.error.message}</Fault>}
      </div>
      {isEditing && (
        <DeclarationForm
          start={history.find((entry) => entry.claim)?.claim ?? {}}
          existing={declaration}
          onChanged={onChanged}
          onCancel={() => set({ form: null })}
        />
      )}
      <Section title="Edges">
        <EdgeRows
          edges={from === 'file' ? edges : edges.map((edge) => ({ ...edge, author: null, reason: null }))}
          empty={state === 'standing' ? 'There are none on this page.' : 'None hold, since it is withdrawn.'}
        />
        <Pager
          page={page}
          size={PAIRS_OF_PAGE}
          total={declaration.pairs}
          onChange={(to) => set({ page: to })}
        />
      </Section>
      <History
        history={history}
        actionOf={(entry) =>
          mayRevise &&
          !isEditing &&
          entry.claim &&
          entry.revision < revision && (
            <Action
              aria-label={`Restore revision ${entry.revision}`}
              busy={undo.isPending}
              onClick={() => undo.mutate(entry.revision)}
            >
              Restore
            </Action>
          )
        }
      />
    </>
  );
}

export function DeclarationView({ name, ...props }: Props & { name: string }): ReactNode {
  const [{ page }, set] = useDeclaredView();
  const question = { node: name, at: useTime(), offset: (page - 1) * PAIRS_OF_PAGE, limit: PAIRS_OF_PAGE };
  return (
    <>
      <button
        className="text-link flex items-center gap-1 text-xs"
        onClick={() => set({ open: null, form: null, page: null })}
      >
        <ArrowLeft /> All declarations
      </button>
      <Awaited answer={useAnswer('declaration', question, { keepLast: true })}>
        {(answer) => <Details answer={answer} {...props} />}
      </Awaited>
    </>
  );
}
