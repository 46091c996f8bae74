import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { answerQuery } from './use-answer';

const POLL_MS = 15_000;

/** Answers stay cached until the store's version moves; then those on screen are asked again. */
export function useLiveAnswers(): void {
  const client = useQueryClient();
  const version = useQuery({
    ...answerQuery('overview', {}),
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: 'always',
  }).data?.version;
  const seen = useRef(version);

  useEffect(() => {
    if (seen.current !== undefined && seen.current !== version) {
      void client.invalidateQueries({ queryKey: ['answer'] });
    }
    seen.current = version;
  }, [client, version]);
}
