import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Fault } from '@/components/operations/sync/parts';
import { ProgressBar } from '@/components/ui/progress-bar';
import { Problem } from '@/lib/model/errors';
import type { Progress } from './use-upload';

interface WorkingProps {
  progress: Progress;
  /** What the server does once it has the files. */
  work: string;
  onCancel?: () => void;
}

export function Working({ progress: { phase, share, step }, work, onCancel }: WorkingProps): ReactNode {
  const label = { packing: 'Packing the files', sending: 'Sending the files', reading: work }[phase];
  return (
    <div className="flex flex-wrap items-center gap-3">
      <LoaderCircle className="text-muted motion-safe:animate-spin" />
      <p role="status" className="font-medium">
        {label}…
      </p>
      {share !== undefined && <ProgressBar label={label} share={share} className="w-40" />}
      {step && <p className="min-w-0 text-xs wrap-anywhere text-muted">{step}</p>}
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
