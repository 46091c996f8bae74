import { CircleAlert, Lock, type LucideIcon, SearchX, Split, Unplug } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { withQuery } from '@/lib/model/addresses';
import { useMe } from '@/components/api/use-me';
import { Name } from '@/components/ui/name';
import { Prose } from '@/components/ui/prose';
import { Problem, type ProblemCode } from '@/lib/model/errors';
import { Notice } from './notice';

/** Failures that asking again would not mend. */
const SETTLED: Partial<Record<ProblemCode, [title: string, icon: LucideIcon]>> = {
  unknown_name: ['Name not found', SearchX],
  ambiguous_name: ['That name has several meanings', Split],
  bad_input: ['Part of this link is not valid', CircleAlert],
  too_large: ['That is too much to show', CircleAlert],
  forbidden: ['You may not see this', Lock],
};

export function Failure({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  const problem = error instanceof Problem ? error : undefined;
  const settled = problem && SETTLED[problem.code];
  const [title, Icon] = settled ?? ['This could not be loaded', Unplug];
  return (
    <Notice role="alert" icon={<Icon />} title={title}>
      <p className="wrap-anywhere text-muted">
        <Prose>{error.message}</Prose>
      </p>
      {problem?.code === 'unknown_name' && <MayBeHidden />}
      {problem?.code === 'forbidden' && (
        <p className="text-muted">A Headwater admin decides who has which role.</p>
      )}
      {problem && problem.suggestions.length > 0 && <Suggestions names={problem.suggestions} />}
      {!settled && (
        <button className="control" onClick={retry}>
          Try again
        </button>
      )}
    </Notice>
  );
}

/** The server answers a hidden name as it does an unknown one, so that nobody can probe for names. */
function MayBeHidden(): ReactNode {
  const me = useMe().data;
  if (!me || me.sees_everything) return null;
  return (
    <p className="text-muted">
      Either it does not exist, or you may not see it. If you were sent this link, ask a Headwater admin for
      access.
    </p>
  );
}

/** Each leads to the same page and view, for that name. */
function Suggestions({ names }: { names: string[] }): ReactNode {
  const view = Object.fromEntries(new URLSearchParams(location.search));
  return (
    <>
      <p className="mt-2 self-start text-xs font-medium">Did you mean</p>
      <ul aria-label="Suggestions" className="w-full divide-y overflow-hidden rounded-lg border bg-raised">
        {names.map((node) => (
          <li key={node}>
            <Link
              href={withQuery(location.pathname, {
                node,
                direction: view.direction,
                depth: view.depth,
                change: view.change,
                since: view.since,
                at: view.at,
              })}
              prefetch={false}
              aria-label={node}
              className="block px-3 py-2 text-xs text-accent hover:bg-hover"
            >
              <Name>{node}</Name>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
