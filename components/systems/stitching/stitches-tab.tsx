import clsx from 'clsx';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { useAnswer } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { AnswerHead, TabBody } from '@/components/states/tab-parts';
import { Ago } from '@/components/ui/ago';
import { Badge, Tags } from '@/components/ui/badge';
import { Choice } from '@/components/ui/choice';
import { Name } from '@/components/ui/name';
import type { Done, StitchEntry } from '@/lib/answers/shapes/stitching';
import type { StitchKind } from '@/lib/model/stitch';
import { counted, firstFew } from '@/lib/model/wording';
import { ReasonedAction } from './actions';
import { AddRule } from './add-rule';
import { useIsAdmin } from './fields';
import { PagedSection, usePaging } from './paged-section';

interface Wording {
  label: string;
  undone: string;
  undo: string;
  title: string;
  change: (entry: StitchEntry, reason: string) => Promise<Done>;
}

const KINDS: Record<StitchKind, Wording> = {
  rule: {
    label: 'Rule',
    undone: 'Rule withdrawn',
    undo: 'Withdraw',
    title: 'Withdraw the rule',
    change: ({ name }, reason) => operate('withdraw-rule', { prefix: name, reason }),
  },
  merge: {
    label: 'Merge',
    undone: 'Merge undone',
    undo: 'Undo',
    title: 'Undo the merge',
    change: ({ name }, reason) => operate('unmerge', { name, reason }),
  },
  dismissal: {
    label: 'Dismissal',
    undone: 'Dismissal undone',
    undo: 'Undo',
    title: 'Undo the dismissal',
    change: ({ name, dataset }, reason) =>
      operate('dismiss', { name, dataset: dataset ?? undefined, reason, undo: true }),
  },
};

const RENAMES_SHOWN = 8;

function Entry({ entry, onDone }: { entry: StitchEntry; onDone: () => void }): ReactNode {
  const { kind, state, name, dataset, renames, joins } = entry;
  const { label, undone, undo, title, change } = KINDS[kind];
  const mayUndo = useIsAdmin() || kind !== 'rule';
  const pairs = firstFew(
    renames.map(({ from, to }) => `${from} → ${to}`),
    RENAMES_SHOWN,
  );
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-1 px-3 py-2.5 text-xs leading-5">
      <div className="w-full md:w-96">
        <Name className="font-medium">{name}</Name>
        {dataset === null ? (
          <p className="text-muted">{kind === 'dismissal' && 'A true source or sink'}</p>
        ) : (
          <Name
            whole={dataset}
            className="text-muted"
          >{`${kind === 'dismissal' ? '≠' : '→'} ${dataset}`}</Name>
        )}
      </div>
      <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className={clsx('font-medium', state !== 'standing' && 'text-muted')}>
            {state === 'undoing' ? undone : label}
          </span>
          {state === 'ended' && <Badge>No longer stands</Badge>}
          {joins !== null && (kind === 'rule' || joins === 0) && (
            <Badge tone={joins === 0 ? 'warn' : 'accent'}>Joins {counted(joins, 'name')}</Badge>
          )}
          <span className="text-muted">
            {entry.by ?? 'From a file'}, <Ago time={entry.decided_at} />
          </span>
        </div>
        <p className="whitespace-pre-line text-muted">{entry.reason}</p>
        <Tags tags={pairs.map((pair) => ({ name: pair, value: null }))} />
      </div>
      {state === 'standing' && mayUndo && (
        <ReasonedAction
          label={undo}
          title={title}
          names={dataset === null ? [name] : [name, dataset]}
          change={(reason) => change(entry, reason)}
          onDone={onDone}
        />
      )}
    </li>
  );
}

export function StitchesTab(): ReactNode {
  const paging = usePaging();
  const isAdmin = useIsAdmin();
  const [history, setHistory] = useQueryState('history', parseAsBoolean.withDefault(false));
  function choose(shown: string): void {
    void setHistory(shown === 'history');
    paging.turn(null);
  }
  const choices = [
    ['standing', 'In force'],
    ['history', 'Whole history'],
  ] as const;
  return (
    <TabBody>
      <Awaited answer={useAnswer('stitches', { ...paging.input, standing: !history }, { keepLast: true })}>
        {(answer) => (
          <>
            <AnswerHead answer={answer} />
            <div className="flex flex-wrap gap-2">
              {paging.filterInput}
              <Choice
                of="Show"
                value={history ? 'history' : 'standing'}
                choices={choices}
                onChange={choose}
              />
              {isAdmin && <AddRule />}
            </div>
            <PagedSection
              title={history ? 'History' : 'In force'}
              total={answer.matched}
              paging={paging}
              empty="None. A steward merges two names from Matches, and an admin joins many by a rule on their prefix."
            >
              {(onDone) =>
                answer.entries.map((entry) => (
                  <Entry
                    key={[entry.decided_at, entry.kind, entry.name, entry.dataset].join()}
                    entry={entry}
                    onDone={onDone}
                  />
                ))
              }
            </PagedSection>
          </>
        )}
      </Awaited>
    </TabBody>
  );
}
