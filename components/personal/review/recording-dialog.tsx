import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type FormEvent, type ReactElement, type ReactNode, useRef } from 'react';
import { useMe } from '@/components/api/use-me';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { Confirm, Done, FormDialog } from '@/components/ui/form-dialog';
import { may } from '@/lib/model/rights';

/** What is recorded is about today, so it is not offered beside a view of the past. */
export function useMayDecide(): boolean {
  const me = useMe().data;
  return usePersonalView().at === null && me !== undefined && may(me, 'declare');
}

interface FormProps {
  /** Resolves to what was recorded, in one line. */
  record: (fields: Record<string, string>) => Promise<string>;
  /** What its button says. */
  confirm?: string;
  children: ReactNode;
}

function RecordingForm({ record, confirm = 'Record', children }: FormProps): ReactNode {
  const change = useMutation({ mutationFn: record });
  if (change.data !== undefined) return <Done>{change.data}</Done>;
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    change.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
  };
  return (
    <form onSubmit={submit} className="space-y-4">
      {children}
      <Confirm label={confirm} change={change} />
    </form>
  );
}

interface Props extends FormProps {
  trigger: ReactElement;
  title: string;
  /** Called on closing, if something was recorded. */
  onDone?: () => void;
}

/** Answers are asked again on closing, since the new ones may take away the row that holds the dialog. */
export function RecordingDialog({ trigger, title, onDone, record, ...form }: Props): ReactNode {
  const client = useQueryClient();
  const recording = useRef<Promise<string> | undefined>(undefined);
  if (!useMayDecide()) return null;
  const finish = (): void => {
    void client.invalidateQueries({ queryKey: ['answer'] });
    onDone?.();
  };
  // It may be closed before the server has answered. The form has shown any refusal.
  const onClosed = (): void => {
    recording.current?.then(finish, () => undefined);
    recording.current = undefined;
  };
  return (
    <FormDialog trigger={trigger} title={title} onClosed={onClosed}>
      <RecordingForm record={(fields) => (recording.current = record(fields))} {...form} />
    </FormDialog>
  );
}
