import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Prose } from '@/components/ui/prose';
import { StatusBadge } from '@/components/ui/status-badge';
import { isHidden } from '@/components/wording/hidden';
import { formatMoment } from '@/components/wording/times';
import type { Cause, Connection, Standing, Suspect } from '@/lib/answers/shapes/cause';
import { counted } from '@/lib/model/wording';
import { Evidence } from './evidence';
import { TimeAxis, TimeMark, type Period } from './timeline';

const MARKS: Partial<Record<Standing | Connection, [label: string, explanation: string]>> = {
  chronic: ['Not new', 'It began before the period'],
  healed: ['Healed', 'It is over, and all on its path has been written since'],
  rows: ['Join or filter', 'It decides which rows there are; no value of it flows'],
  possible: ['Less certain', 'Its path crosses a hop whose columns are unknown'],
  former: ['Former source', 'An edge on its path was removed in the period'],
};

function Role({ suspect, isLikeliest }: Pick<RowProps, 'suspect' | 'isLikeliest'>): ReactNode {
  const { symptom_of: cause, symptoms } = suspect;
  if (cause) return <Badge>Symptom of {cause.rank}</Badge>;
  return (
    <>
      {isLikeliest && <Badge tone="accent">Likeliest cause</Badge>}
      {symptoms > 0 && <Badge>Explains {counted(symptoms, 'other')}</Badge>}
    </>
  );
}

interface RowProps {
  suspect: Suspect;
  period: Period;
  isLikeliest: boolean;
  isOpen: boolean;
  onToggle: () => void;
}

function SuspectRow({ suspect, period, isLikeliest, isOpen, onToggle }: RowProps): ReactNode {
  const { rank, summary, dataset, trouble, standing, connection } = suspect;
  return (
    <button
      aria-expanded={isOpen}
      onClick={onToggle}
      className="flex w-full flex-wrap items-center gap-x-5 gap-y-1 px-3 py-2.5 text-left hover:bg-hover md:flex-nowrap"
    >
      <span className="flex min-w-0 grow basis-full items-start gap-1.5 md:basis-0">
        <span className="flex min-w-6.5 shrink-0 items-center gap-0.5 text-xs leading-5 text-muted tabular-nums">
          <ChevronRight className={clsx('transition-transform', isOpen && 'rotate-90')} /> {rank}
        </span>
        <span className="min-w-0 space-y-1">
          <span
            className={clsx(
              'block wrap-anywhere',
              (isLikeliest || (!suspect.symptom_of && standing === 'fresh')) && 'font-medium',
            )}
          >
            <Prose>{summary}</Prose>
          </span>
          <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-2xs text-muted">
            <Role suspect={suspect} isLikeliest={isLikeliest} />
            {trouble && <StatusBadge status={trouble.status} />}
            {[MARKS[standing], MARKS[connection]].map(
              (mark) =>
                mark && (
                  <Badge key={mark[0]} title={mark[1]}>
                    {mark[0]}
                  </Badge>
                ),
            )}
            {!isHidden(dataset.name) && <span className="font-mono wrap-anywhere">{dataset.name}</span>}
            <time dateTime={suspect.began}>{formatMoment(suspect.began)}</time>
          </span>
        </span>
      </span>
      <TimeMark period={period} suspect={suspect} />
    </button>
  );
}

interface Props {
  answer: Cause;
  at: string | null;
  open: number;
  onOpen: (rank: number) => void;
  onFix: (dataset: string) => void;
}

export function Suspects({ answer, at, open, onOpen, onFix }: Props): ReactNode {
  return (
    <>
      <div className="flex items-center justify-between gap-5 border-b bg-sunken px-3 py-1.5 text-2xs text-muted">
        <span className="max-md:hidden">The likeliest first; a cause ranks above its symptoms</span>
        <TimeAxis period={answer} />
      </div>
      <ol className="divide-y">
        {answer.suspects.map((suspect) => {
          const isOpen = suspect.rank === open;
          return (
            <li key={suspect.rank}>
              <SuspectRow
                suspect={suspect}
                period={answer}
                isLikeliest={suspect.rank === 1 && answer.total.causes > 0}
                isOpen={isOpen}
                onToggle={() => onOpen(isOpen ? 0 : suspect.rank)}
              />
              {isOpen && <Evidence suspect={suspect} at={at} onFix={() => onFix(suspect.dataset.name)} />}
            </li>
          );
        })}
      </ol>
    </>
  );
}
