import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Ban, CircleCheck, CircleX, Scissors, Shrink } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { Action, CloseDialog, Fault, type Look, Status } from '@/components/operations/sync/parts';
import { Awaited } from '@/components/states/awaited';
import { TabBody } from '@/components/states/tab-parts';
import { Ago } from '@/components/ui/ago';
import { Confirm, FormDialog } from '@/components/ui/form-dialog';
import { Section } from '@/components/ui/section';
import type { OperationOutput } from '@/lib/answers/shapes/operations';
import { formatCount } from '@/lib/model/wording';

type Retention = OperationOutput<'retention'>;

const KEY = ['retention'];

const OUTCOMES: Record<string, Look> = {
  ok: ['Done', CircleCheck, 'text-good'],
  failed: ['Failed', CircleX, 'text-bad'],
  stopped: ['Stopped', Ban, 'text-muted'],
};

function useUpkeep(name: 'prune' | 'compact'): {
  start(): void;
  error: Error | null;
  isPending: boolean;
  isSuccess: boolean;
} {
  const client = useQueryClient();
  const change = useMutation({
    mutationFn: () => operate(name, {}),
    onSettled: () => void client.invalidateQueries({ queryKey: KEY }),
  });
  return { ...change, start: () => change.mutate() };
}

function PruneForm(): ReactNode {
  const prune = useUpkeep('prune');
  const due = useQuery({
    queryKey: ['prune', 'dry run'],
    queryFn: () => operate('prune', { dry_run: true }),
    gcTime: 0,
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    prune.start();
  };
  return (
    <form onSubmit={submit} className="space-y-4">
      <Awaited answer={due}>{({ summary }) => <p role="status">{summary}</p>}</Awaited>
      <p className="text-muted">
        Pruning cannot be undone. Edges that hold, decisions and the audit log stay.
      </p>
      <Confirm label="Prune" change={prune} />
      {prune.isSuccess && <CloseDialog />}
    </form>
  );
}

interface WorkProps {
  title: string;
  last: Retention['last'][number] | undefined;
  action?: ReactNode;
  fault?: string;
  /** What it does, and when. */
  children: ReactNode;
}

function Work({ title, last, action, fault, children }: WorkProps): ReactNode {
  return (
    <Section title={title} action={action}>
      <div className="space-y-1.5 px-3 py-2.5 text-xs leading-5">
        {last ? (
          <>
            <div className="flex items-center gap-3">
              <Status look={OUTCOMES[last.outcome]} />
              <span className="text-muted">
                <Ago time={last.ended} />
              </span>
            </div>
            <p className="wrap-anywhere">{last.message}</p>
          </>
        ) : (
          <p>None yet.</p>
        )}
        {fault && <Fault>{fault}</Fault>}
        <p className="text-muted">{children}</p>
      </div>
    </Section>
  );
}

function Upkeep({ days, horizon, embedded, last }: Retention): ReactNode {
  const compact = useUpkeep('compact');
  const lastOf = (...kinds: string[]): WorkProps['last'] => last.find(({ kind }) => kinds.includes(kind));
  const pruneButton = (
    <button className="control">
      <Scissors className="text-muted" /> Prune now…
    </button>
  );
  return (
    <>
      <p role="status" className="text-base leading-6.5 font-medium">
        History is kept for {formatCount(days)} days.{' '}
        {horizon === null
          ? 'None has been pruned yet.'
          : `Questions are answered from ${horizon.slice(0, 10)} on.`}
      </p>
      <Work
        title="Pruning"
        last={lastOf('prune')}
        action={
          <FormDialog title="Prune now" trigger={pruneButton}>
            <PruneForm />
          </FormDialog>
        }
      >
        Runs daily. <code>HEADWATER_RETENTION_DAYS</code> sets the window.
      </Work>
      <Work
        title="Compaction"
        last={lastOf('compact', 'vacuum')}
        fault={compact.error?.message}
        action={
          <Action busy={compact.isPending} onClick={compact.start}>
            <Shrink className="text-muted" /> Compact now
          </Action>
        }
      >
        {embedded
          ? 'Runs daily, and frees the space of pruned rows.'
          : 'Tables with many small files are optimized daily, and all are vacuumed weekly.'}
      </Work>
      {embedded && (
        <Work title="Backup" last={lastOf('backup')}>
          Run <code>headwater backup FILE</code> on the server’s machine. The server need not stop.
        </Work>
      )}
    </>
  );
}

export function RetentionTab(): ReactNode {
  const answer = useQuery({
    queryKey: KEY,
    queryFn: ({ signal }) => operate('retention', {}, signal),
    staleTime: 0,
  });
  return (
    <div className="min-h-0 grow overflow-y-auto">
      <TabBody>
        <Awaited answer={answer}>{(retention) => <Upkeep {...retention} />}</Awaited>
      </TabBody>
    </div>
  );
}
