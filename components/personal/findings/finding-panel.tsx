import { ScrollText, Waypoints } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useAnswer } from '@/components/api/use-answer';
import { PERSONAL_LOOKS, StatusMark } from '@/components/marks/personal-marks';
import { ListPanel } from '@/components/panel/list-panel';
import { PANEL_ROW, PanelList } from '@/components/panel/parts';
import { PersonalPath } from '@/components/personal/path';
import { Decide } from '@/components/personal/review/decide';
import { PersonalUses } from '@/components/personal/review/personal-uses';
import { Awaited } from '@/components/states/awaited';
import { Facts } from '@/components/ui/facts';
import { kindLabel } from '@/components/ui/kind';
import { whereabouts } from '@/components/ui/node-row';
import type { PersonalFinding, Pii } from '@/lib/answers/shapes/personal';
import { overlayHref, provenanceHref } from '@/lib/model/addresses';
import type { Mark } from '@/lib/model/personal';
import { counted } from '@/lib/model/wording';
import { describedHeld, type Held } from './held';
import type { FindingsView } from './use-findings-view';

const MARKS: Record<Mark, string> = {
  tag: 'a tag',
  table_tag: 'a tag on its table',
  classification: 'classification',
  decision: 'a steward',
  mask: 'a column mask',
};

const heldIn = (answer: Pii): Held | undefined => answer.findings[0] ?? answer.consumers[0];

function factsOf({ marks, decision }: PersonalFinding): Record<string, ReactNode> {
  return {
    'Marked by': marks.map((mark) => MARKS[mark]).join(', '),
    Decision:
      decision && `${decision.verdict.replace('_', ' ')}${decision.due_for_review ? ', due for review' : ''}`,
  };
}

/** Each class may have come another way, so choosing one shows its own path. */
function Classes({ held, scope }: { held: Held } & Pick<FindingsView, 'scope'>): ReactNode {
  const hasSeveral = held.classes.length > 1;
  const [chosen, choose] = useState(held.classes.find((name) => hasSeveral && name === scope.class));
  const { name: node, label } = describedHeld(held);
  const ofClass = useAnswer(
    'pii',
    { at: scope.at, class: chosen, node, limit: 1 },
    { enabled: Boolean(chosen) },
  );
  return (
    <>
      <PanelList title={hasSeveral ? 'Classes' : 'Class'}>
        {Object.entries(held.by_class).map(([name, status]) => (
          <button
            key={name}
            disabled={!hasSeveral}
            aria-pressed={hasSeveral ? name === chosen : undefined}
            title={hasSeveral ? 'Show the path of this class' : undefined}
            className={`${PANEL_ROW} justify-between text-left text-xs wrap-anywhere disabled:bg-page aria-pressed:bg-accent-soft`}
            onClick={() => choose(name === chosen ? undefined : name)}
          >
            {name} <StatusMark status={status} />
          </button>
        ))}
      </PanelList>
      <PanelList title={chosen ? `How ${chosen} got here` : 'How it got here'}>
        {chosen ? (
          <Awaited answer={ofClass}>
            {(answer) => <PersonalPath path={heldIn(answer)?.path ?? []} endLabel={label} />}
          </Awaited>
        ) : (
          <PersonalPath path={held.path} endLabel={label} />
        )}
      </PanelList>
    </>
  );
}

function Finding({ held, scope }: { held: Held } & Pick<FindingsView, 'scope'>): ReactNode {
  const node = describedHeld(held);
  const isColumn = node.kind === 'column';
  return (
    <div className="*:[section]:px-0">
      <div className="space-y-2.5 px-3 pb-3">
        <p className="text-xs leading-5 text-muted">
          <StatusMark status={held.status} /> {PERSONAL_LOOKS[held.status].meaning}
        </p>
        <Facts
          facts={{
            Kind: !isColumn && kindLabel(node.kind),
            In: 'dataset' in held && <span className="font-mono">{whereabouts(node)}</span>,
            Owner: held.owner,
            ...('marks' in held && factsOf(held)),
          }}
        />
        <div className="flex flex-wrap gap-1.5">
          {isColumn && <Decide columns={[node.name]} />}
          <Link className="control px-2" href={overlayHref(node, scope.at)} prefetch={false}>
            <Waypoints className="text-muted" /> Explore
          </Link>
          {isColumn && (
            <Link className="control px-2" href={provenanceHref(node.name, scope.at)} prefetch={false}>
              <ScrollText className="text-muted" /> Provenance
            </Link>
          )}
        </div>
      </div>
      <Classes key={`${node.name} ${scope.class}`} held={held} scope={scope} />
      {isColumn && (
        <PanelList title="Joins and filters">
          <PersonalUses node={node.name} />
        </PanelList>
      )}
    </div>
  );
}

/** The selected finding, whatever the filters. A dataset is explained by the first of its columns. */
export function FindingPanel({ view, name }: { view: FindingsView; name: string }): ReactNode {
  const answer = useAnswer('pii', { at: view.scope.at, node: name, limit: 1 });
  const held = answer.data && heldIn(answer.data);
  return (
    <ListPanel
      label="Finding"
      title={held && describedHeld(held).label}
      selected={name}
      onClose={() => view.set({ selected: null })}
    >
      <Awaited answer={answer}>
        {({ matched }) =>
          held ? (
            <>
              {matched.findings > 1 && (
                <p className="px-3 pb-2 text-xs text-muted">
                  The first of {counted(matched.findings, 'column')}.{' '}
                  <button className="text-link underline" onClick={() => view.set({ filter: name })}>
                    List them
                  </button>
                </p>
              )}
              <Finding held={held} scope={view.scope} />
            </>
          ) : (
            <p className="px-3 text-xs wrap-anywhere text-muted">
              <code className="font-mono">{name}</code> is not a finding at this time: nothing marks it, or a
              decision has cleared it.
            </p>
          )
        }
      </Awaited>
    </ListPanel>
  );
}
