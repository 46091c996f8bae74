import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Fault } from '@/components/operations/sync/parts';
import { Problem } from '@/lib/model/errors';
import type { Progress } from './use-upload';

interface WorkingProps {
  progress: Progress;
  /** What the server does once it has the files. */
  work: string;
  onCancel?: () => void;
}

export function Working({ progress: { phase, share }, work, onCancel }: WorkingProps): ReactNode {
  const label = { packing: 'Packing the files', sending: 'Sending the files', reading: work }[phase];
  return (
    <div className="flex flex-wrap items-center gap-3">
      <LoaderCircle className="text-muted motion-safe:animate-spin" />
      <p role="status" className="font-medium">
        {label}…
      </p>
      {share !== undefined && (
        <progress aria-label={label} value={share} className="h-1.5 w-40 accent-accent" />
      )}
      {onCancel && (
        <button className="control" onClick={onCancel}>
          Cancel
        </button>
      )}
    </div>
  );
}

export function Refusal({ error }: { error: Error }): ReactNode {
  // Without an answer from the server, an import may have landed or not.
  const isCertain = error instanceof Problem && error.code !== 'unavailable';
  return (
    <div className="rounded-lg border bg-raised p-3 shadow-card">
      <Fault>
        {error.message.replace(/^( *)\//gm, '$1')}
        {isCertain && '\nNothing was stored.'}
      </Fault>
    </div>
  );
}
