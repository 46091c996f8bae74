import { useAnswer } from '@/components/api/use-answer';
import type { View } from '@/components/view/use-view';
import { isHidden } from '@/components/wording/hidden';

/** The view for the side panel. A removed edge has evidence only at the earlier time of a comparison. */
export function usePanelView(view: View): View {
  const { since, from, selected, at } = view;
  const enabled = since !== null && from !== null && !isHidden(from) && !isHidden(selected);
  const { data } = useAnswer('evidence', { source: from, target: selected, at }, { enabled });
  return enabled && data?.evidence.length === 0
    ? { ...view, at: since, walk: { ...view.walk, at: since } }
    : view;
}
