import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { z } from 'zod';
import { withQuery } from '@/lib/model/addresses';
import { outcomeOf, unanswered } from '@/components/api/ask';
import { failure } from '@/lib/answers/shapes/common';
import { JSON_LINES } from '@/lib/model/json-lines';

export interface Progress {
  phase: 'packing' | 'sending' | 'reading';
  share?: number;
  /** What the server last said that it is doing. */
  step?: string;
}

export interface Offer {
  pack: (signal: AbortSignal, progress: (share: number) => void) => Promise<Blob>;
  query: object;
}

const told = z.object({ progress: z.string() });

/** Undefined for half a line, or a proxy's own page. */
function lastLineOf({ responseText }: XMLHttpRequest): unknown {
  const text = responseText.trimEnd();
  try {
    return JSON.parse(text.slice(text.lastIndexOf('\n') + 1));
  } catch {
    return undefined;
  }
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
    request.setRequestHeader('accept', JSON_LINES);
    request.upload.onprogress = ({ loaded }) => tell({ phase: 'sending', share: loaded / body.size });
    request.upload.onload = () => tell({ phase: 'reading' });
    request.onprogress = () => {
      const step = told.safeParse(lastLineOf(request)).data?.progress;
      if (step) tell({ phase: 'reading', step });
    };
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
      setProgress({ phase: 'sending', share: 0 });
      const path = withQuery(`/api/v1/${route}`, { ...query, path: '/', own: true });
      const request = await send(path, archive, signal, setProgress);
      const answer = lastLineOf(request);
      if (request.status === 200 && (!answer || told.safeParse(answer).success)) throw unanswered();
      // A refusal that follows progress comes under the status 200.
      return outcomeOf(failure.safeParse(answer).success ? 400 : request.status, answer, shape);
    },
  });
  const cancel = (): void => {
    running.current?.abort();
    upload.reset();
  };
  return { ...upload, progress, cancel };
}
