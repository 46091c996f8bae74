import { ArrowDown, Lock, Spline } from 'lucide-react';
import type { ReactNode } from 'react';
import { WhyHidden } from '@/components/ui/hidden';
import { Name } from '@/components/ui/name';
import type { Selection, View } from '@/components/view/use-view';
import { isHidden } from '@/components/wording/hidden';

/** For a placeholder, or an edge that ends at one. It asks the server nothing, since no answer would come. */
export function HiddenPanel({ view, selection }: { view: View; selection: Selection }): ReactNode {
  const { name, from } = selection;
  const end = (node: string): ReactNode =>
    isHidden(node) ? (
      <p className="flex items-center gap-1.5 text-muted">
        <Lock /> Hidden
      </p>
    ) : (
      <button
        className="text-link block w-full"
        aria-label={node}
        onClick={() => view.select({ name: node })}
      >
        <Name>{node}</Name>
      </button>
    );
  return (
    <div className="space-y-3 p-4">
      <p className="flex items-center gap-1.5 text-xs text-muted">
        {from ? <Spline /> : <Lock />} {from ? 'Edge' : 'Placeholder'}
      </p>
      {from && (
        <div className="space-y-1.5 text-xs">
          {end(from)}
          <ArrowDown className="text-accent" />
          {end(name)}
        </div>
      )}
      <h2 className="text-base font-semibold">
        {from ? 'An end of this edge is hidden' : 'Hidden from you'}
      </h2>
      {from && <p className="text-xs leading-5">Its evidence is shown only to those who see both ends.</p>}
      <WhyHidden />
    </div>
  );
}
