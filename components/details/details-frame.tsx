import { Waypoints } from 'lucide-react';
import Link from 'next/link';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { QualitySection, useQuality } from '@/components/quality/node-quality';
import { Marks } from '@/components/quality/marks';
import { Gaps } from '@/components/states/gaps';
import { Facts } from '@/components/ui/facts';
import { KindIcon, kindLabel } from '@/components/ui/kind';
import { QuestionLinks } from '@/components/ui/question-links';
import { ShareMenu } from '@/components/ui/share-menu';
import { SystemBadge } from '@/components/ui/system-badge';
import { TimeControl } from '@/components/ui/time-control';
import { OpenInDatabricks } from '@/components/ui/workspace-link';
import type { Gap } from '@/lib/answers/shapes/common';
import { type NodeKind, roleOf } from '@/lib/model/kinds';

/** What a details page is about, from its URL. */
export function useSubject(): { node: string; at: string | null } {
  const [node] = useQueryState('node', parseAsString.withDefault(''));
  const [at] = useQueryState('at');
  return { node, at };
}

interface Props {
  name: string;
  kind: NodeKind;
  title: string;
  subtitle: ReactNode;
  /** Where its graph is, if it has one. */
  lineage: string | undefined;
  details: { comment: string | null; url: string | null; gaps: Gap[] };
  facts: Record<string, ReactNode>;
  children: ReactNode;
}

export function DetailsFrame(props: Props): ReactNode {
  const { name, kind, title, subtitle, lineage, details, facts, children } = props;
  const [at, setAt] = useQueryState('at', { history: 'push' });
  const quality = useQuality({ node: name, at }).data;
  return (
    <div className="mx-auto w-full max-w-6xl space-y-5 px-4 py-6 md:px-8 md:py-8">
      <div className="flex flex-wrap items-center gap-2">
        <div className="flex min-w-0 grow basis-72 items-center gap-3">
          <span className="grid size-10 shrink-0 place-items-center rounded-lg border bg-sunken">
            <KindIcon kind={kind} className="size-5 text-muted" />
          </span>
          <div className="min-w-0 wrap-anywhere">
            <h1
              className={`text-lg leading-6 font-semibold ${roleOf(kind) === 'dataset' ? 'font-mono' : ''}`}
            >
              {title}
            </h1>
            <p className="flex flex-wrap items-center gap-x-2 text-xs leading-5 text-muted">
              <SystemBadge name={name} /> {subtitle} <Marks badge={quality?.badge} />
            </p>
          </div>
        </div>
        <TimeControl at={at} onChange={setAt} />
        <ShareMenu subject={kindLabel(kind)} answer={quality} />
        <OpenInDatabricks url={details.url} />
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {lineage && (
          <Link href={lineage} prefetch={false} className="control control-primary">
            <Waypoints /> Explore lineage
          </Link>
        )}
        <QuestionLinks node={{ name, kind }} at={at} />
      </div>
      {details.comment && <p className="max-w-prose wrap-anywhere">{details.comment}</p>}
      <Facts facts={facts} />
      <Gaps gaps={details.gaps} />
      <QualitySection node={name} at={at} shownGaps={details.gaps} />
      {children}
    </div>
  );
}
