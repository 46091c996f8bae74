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

interface Result {
  /** The last picture that has its layout. */
  drawing: Drawing | undefined;
  error: Error | null;
  retry: () => void;
}

export function useDrawing(picture: Picture, lastOpened: string | undefined): Result {
  const [shown, setShown] = useState<{ picture: Picture; layout: Layout }>();
  const plan = useMemo(() => planOf(picture), [picture]);
  const { data, error, refetch } = useQuery({
    queryKey: ['layout', plan],
    queryFn: async ({ signal }) => {
      const layout = await layOutWithoutBlocking(plan, signal);
      const grew = shown && lastOpened && shown.picture.cards.length <= picture.cards.length;
      return grew ? settle(layout, shown.layout, lastOpened) : layout;
    },
  });
  if (data && (shown?.picture !== picture || shown.layout !== data)) setShown({ picture, layout: data });

  const drawing = useMemo(() => shown && draw(shown.picture, shown.layout), [shown]);
  return { drawing, error, retry: () => void refetch() };
}
