import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { parseAsBoolean, useQueryState } from 'nuqs';
import { ask } from '@/components/api/ask';
import { batched } from '@/components/api/batched';
import { useTime } from '@/components/api/use-time';
import { isHidden } from '@/components/wording/hidden';
import type { PersonalMark } from '@/lib/answers/shapes/personal-views';

const IS_ON = parseAsBoolean.withDefault(false).withOptions({ history: 'push' });

export function useOverlay(): [isOn: boolean, turn: (on: boolean) => unknown] {
  return useQueryState('personal', IS_ON);
}

const loadMark = batched(async (input, signal) => (await ask('pii-marks', input, signal)).marks);

/** Each request is audited as a view of personal data, so nothing is asked while the overlay is off. */
export function useMark(name: string | undefined): UseQueryResult<PersonalMark | null> {
  const at = useTime();
  const [isOn] = useOverlay();
  const wanted = isOn && !isHidden(name) ? name : undefined;
  return useQuery({
    queryKey: ['answer', 'pii-mark', wanted, at],
    queryFn: () => loadMark(wanted ?? '', at),
    enabled: wanted !== undefined,
  });
}
