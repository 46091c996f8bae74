import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Picture } from '@/lib/answers/shapes/picture';
import { type Drawing, draw } from './drawing';
import { type Layout, layOut, settle } from './layout';
import { type Plan, planOf } from './plan';

/** Up to this many links, a layout takes less time than starting a worker. */
const INLINE_LINKS = 40;

async function layOutWithoutBlocking(plan: Plan, signal: AbortSignal): Promise<Layout> {
  if (plan.links.length <= INLINE_LINKS) return layOut(plan);
  const worker = new Worker(new URL('./layout-worker.ts', import.meta.url));
  return new Promise<Layout>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Layout>) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(`The graph could not be laid out. ${message ?? ''}`));
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.postMessage(plan);
  }).finally(() => worker.terminate());
}

/** The group that has given up members, unless more was folded than opened. */
function openedGroup(before: Picture, after: Picture): string | undefined {
  if (after.cards.length < before.cards.length) return undefined;
  const left = new Map(after.groups.map(({ id, members }) => [id, members]));
  return before.groups.find(({ id, members }) => (left.get(id) ?? 0) < members)?.id;
}

interface Result {
  /** The last picture that has its layout. */
  drawing: Drawing | undefined;
  error: Error | null;
  retry: () => void;
}

export function useDrawing(picture: Picture): Result {
  const [shown, setShown] = useState<{ picture: Picture; layout: Layout }>();
  const plan = useMemo(() => planOf(picture), [picture]);
  const { data, error, refetch } = useQuery({
    queryKey: ['layout', plan],
    queryFn: async ({ signal }) => {
      const layout = await layOutWithoutBlocking(plan, signal);
      const opened = shown && openedGroup(shown.picture, picture);
      return opened ? settle(layout, shown.layout, opened) : layout;
    },
  });
  if (data && (shown?.picture !== picture || shown.layout !== data)) setShown({ picture, layout: data });

  const drawing = useMemo(() => shown && draw(shown.picture, shown.layout), [shown]);
  return { drawing, error, retry: () => void refetch() };
}
