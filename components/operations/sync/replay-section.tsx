import { Ban, CircleCheck, CircleX, History, LoaderCircle } from 'lucide-react';
import { type FormEvent, type ReactNode, useEffect, useRef } from 'react';
import { Awaited } from '@/components/states/awaited';
import { Ago } from '@/components/ui/ago';
import { Confirm, Field, FIELD, FormDialog } from '@/components/ui/form-dialog';
import { ProgressBar } from '@/components/ui/progress-bar';
import { Section } from '@/components/ui/section';
import type { Replay } from '@/lib/answers/shapes/replay';
import { DAY, formatDate, formatTime, parseTime } from '@/lib/model/time';
import { Action, CloseDialog, Fault, type Look, Note, Status } from './parts';
import { useRefresh, useSyncAnswer, useSyncChange } from './use-sync';

const LOOK_EVERY = 2000;

const STATES: Record<Replay['state'], Look> = {
  running: ['Running', LoaderCircle, 'text-accent motion-safe:*:animate-spin'],
  done: ['Done', CircleCheck, 'text-good'],
  failed: ['Failed', CircleX, 'text-bad'],
  cancelled: ['Cancelled', Ban, 'text-muted'],
};

const daysAgo = (days: number): string => formatDate(Date.now() - days * DAY);

function ReplayForm(): ReactNode {
  const start = useSyncChange('start-replay');
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const to = formatTime(parseTime(String(form.get('last'))) + DAY);
    start.mutate({ from: form.get('first'), to, only_missing: form.has('only_missing') });
  };
  const day = { type: 'date', required: true, max: daysAgo(0), className: FIELD };
  return (
    <form onSubmit={submit} className="space-y-4">
      <p className="text-muted">
        Reads these days of the system tables again, beside the regular passes. Reading a row twice changes
        nothing.
      </p>
      <div className="grid grid-cols-2 gap-3">
        <Field label="First day" hint="UTC">
          <input name="first" defaultValue={daysAgo(7)} {...day} />
        </Field>
        <Field label="Last day" hint="UTC">
          <input name="last" defaultValue={daysAgo(0)} {...day} />
        </Field>
      </div>
      <label className="flex items-start gap-2 text-xs">
        <input type="checkbox" name="only_missing" className="mt-0.5 accent-accent" />
        <span>
          <span className="block font-medium">Only reconcile</span>{' '}
          <span className="text-muted">Compare each day, and read just what is missing. It costs less.</span>
        </span>
      </label>
      <Confirm label="Start" change={start} />
      {start.isSuccess && <CloseDialog />}
    </form>
  );
}

function Progress({ replay }: { replay: Replay }): ReactNode {
  const { state, summary, progress, error, updated_at } = replay;
  const [cancel, resume] = [useSyncChange('cancel-replay'), useSyncChange('resume-replay')];
  const box = useRef<HTMLDivElement>(null);
  const act = (change: typeof cancel | typeof resume): void =>
    change.mutate({}, { onSuccess: () => box.current?.focus() });
  const fault = cancel.error?.message ?? resume.error?.message ?? error;
  return (
    <div ref={box} tabIndex={-1} className="space-y-2 px-3 py-2.5 -outline-offset-2">
      <div className="flex min-h-7 flex-wrap items-center gap-x-3 gap-y-1 text-xs">
        <Status look={STATES[state]} />
        <span className="grow text-muted">
          <Ago time={updated_at} />
        </span>
        {state === 'failed' && (
          <Action busy={resume.isPending} onClick={() => act(resume)}>
            Resume
          </Action>
        )}
        {(state === 'running' || state === 'failed') && (
          <Action busy={cancel.isPending} onClick={() => act(cancel)}>
            Cancel the replay
          </Action>
        )}
      </div>
      <p role="status">{summary}</p>
      {state !== 'done' && <ProgressBar label="Share of the range that is read" share={progress} />}
      {fault && <Fault>{fault}</Fault>}
    </div>
  );
}

export function ReplaySection(): ReactNode {
  const answer = useSyncAnswer('replay', {}, (latest) => latest?.replay?.state === 'running' && LOOK_EVERY);
  const refresh = useRefresh();
  const isRunning = answer.data?.replay?.state === 'running';
  // Its end changes the days and the history.
  useEffect(() => (isRunning ? () => void refresh() : undefined), [isRunning, refresh]);

  const trigger = (
    <button className="control">
      <History className="text-muted" /> Replay a range…
    </button>
  );
  const start = (
    <FormDialog title="Replay a range" trigger={trigger}>
      <ReplayForm />
    </FormDialog>
  );
  return (
    <Section title="Replay" action={start}>
      <Awaited answer={answer}>
        {({ replay }) =>
          replay ? (
            <Progress key={replay.id} replay={replay} />
          ) : (
            <Note>No range has been replayed. Missing rows are found and read without one.</Note>
          )
        }
      </Awaited>
    </Section>
  );
}
