import { Check, Fingerprint } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { useMark, useOverlay } from './use-mark';

/** `name` is the page's subject. If its mark cannot be had this says so, lest no marks pass for no personal data. */
export function OverlayToggle({ name }: { name: string }): ReactNode {
  const [isOn, turn] = useOverlay();
  const { error } = useMark(name);
  return (
    <button
      className="control aria-pressed:border-personal aria-pressed:bg-personal/10 aria-pressed:text-personal"
      aria-pressed={isOn}
      title={error?.message ?? 'Mark what is known to hold personal data. This goes to the audit log.'}
      onClick={() => turn(!isOn)}
    >
      {isOn ? <Check /> : <Fingerprint className="text-muted" />} Personal data
      {error && <Badge tone="warn">Not loaded</Badge>}
    </button>
  );
}
