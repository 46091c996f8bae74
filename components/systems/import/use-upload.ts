import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { z } from 'zod';
import { withQuery } from '@/lib/model/addresses';
import { outcomeOf, unanswered } from '@/components/api/ask';

export interface Progress {
  phase: 'packing' | 'sending' | 'reading';
  share?: number;
}

export interface Offer {
  pack: (signal: AbortSignal, progress: (share: number) => void) => Promise<Blob>;
  query: object;
}

/** Not `fetch`, which tells nothing of an upload's progress. */
function send(
  path: string,
  body: Blob,
  signal: AbortSignal,
  tell: (progress: Progress) => void,
): Promise<XMLHttpRequest> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open('POST', path);
    request.setRequestHeader('content-type', 'application/x-tar');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => tell({ phase: 'sending', share: loaded / body.size });
    request.upload.onload = () => tell({ phase: 'reading' });
    request.onload = () => resolve(request);
    request.onerror = request.onabort = () => reject(unanswered());
    signal.addEventListener('abort', () => request.abort());
    request.send(body);
  });
}

export type Upload<Output> = UseMutationResult<Output, Error, Offer> & {
  progress: Progress;
  cancel: () => void;
};

export function useUpload<Shape extends z.ZodType>(route: string, shape: Shape): Upload<z.output<Shape>> {
  const [progress, setProgress] = useState<Progress>({ phase: 'packing' });
  const running = useRef<AbortController>(undefined);
  const upload = useMutation({
    async mutationFn({ pack, query }: Offer) {
      const { signal } = (running.current = new AbortController());
      setProgress({ phase: 'packing' });
      const archive = await pack(signal, (share) => setProgress({ phase: 'packing', share }));
      const path = withQuery(`/api/v1/${route}`, { ...query, path: '/', own: true });
      const { status, response } = await send(path, archive, signal, setProgress);
      return outcomeOf(status, response, shape);
    },
  });
  const cancel = (): void => {
    running.current?.abort();
    upload.reset();
  };
  return { ...upload, progress, cancel };
}
