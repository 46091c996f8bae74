import Link from 'next/link';
import type { ReactNode } from 'react';
import { useTime } from '@/components/api/use-time';
import { ColumnMark } from '@/components/marks/overlay-mark';
import { useMark, useOverlay } from '@/components/marks/use-mark';
import { PanelList } from '@/components/panel/parts';
import { Awaited } from '@/components/states/awaited';
import { findingHref } from '@/lib/model/addresses';

/** The overlay's part of the explorer's side panel. */
export function OverlayFacts({ name }: { name: string }): ReactNode {
  const at = useTime();
  const [isOn] = useOverlay();
  const answer = useMark(name);
  if (!isOn) return null;
  return (
    <PanelList title="Personal data">
      <Awaited answer={answer}>
        {(mark) =>
          mark ? (
            <p className="flex flex-wrap items-center gap-1.5 px-3 py-1 text-xs">
              <ColumnMark name={name} />
              <Link href={findingHref(name, at)} prefetch={false} className="text-link ml-auto">
                How it got here
              </Link>
            </p>
          ) : (
            <p className="px-3 py-1 text-xs text-muted">No tag, and no recorded path from one, marks this.</p>
          )
        }
      </Awaited>
    </PanelList>
  );
}
