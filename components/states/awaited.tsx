import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { isWarehouseStarting } from '@/components/api/query-client';
import type { Awaitable } from '@/components/api/use-answer';
import { Failure } from './failure';
import { Notice } from './notice';

const BAR_WIDTHS = ['45%', '80%', '65%'];

export function Skeleton(): ReactNode {
  return (
    <div
      role="status"
      aria-label="Loading"
      className="w-full max-w-xl space-y-3 p-4 motion-safe:animate-pulse"
    >
      {BAR_WIDTHS.map((width) => (
        <div key={width} style={{ width }} className="h-3 rounded bg-hover" />
      ))}
    </div>
  );
}

interface Props<Data> {
  answer: Awaitable<Data>;
  children: (data: Data) => ReactNode;
}

/** Draws an answer once it is there, and until then says why it is not. */
export function Awaited<Data>({ answer, children }: Props<Data>): ReactNode {
  if (answer.data !== undefined) return children(answer.data);
  if (answer.error) return <Failure error={answer.error} retry={() => void answer.refetch()} />;
  if (!isWarehouseStarting(answer.failureReason)) return <Skeleton />;
  return (
    <Notice
      role="status"
      icon={<LoaderCircle className="motion-safe:animate-spin" />}
      title="The warehouse is starting"
    >
      <p className="text-muted">That can take a few minutes. This page carries on by itself.</p>
    </Notice>
  );
}
