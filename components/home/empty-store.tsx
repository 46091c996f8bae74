import { Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { type Me, useMe } from '@/components/api/use-me';
import { Awaited } from '@/components/states/awaited';
import { Gaps } from '@/components/states/gaps';
import { Notice } from '@/components/states/notice';
import { howToGetAccess } from '@/components/ui/hidden';
import { Prose } from '@/components/ui/prose';
import type { Gap } from '@/lib/answers/shapes/common';
import { may } from '@/lib/model/rights';

interface Way {
  title: string;
  text: string;
  command: string;
  /** It can be done on the import page too. */
  uploads?: boolean;
}

/** The ways to fill the store that are open to this viewer. */
function waysOf(me: Me): Way[] {
  const isLocal = me.proof === 'local';
  const url = isLocal ? '' : ` --url ${location.origin}`;
  const withToken = (variable: string): string => (isLocal ? '' : ` Put a token in \`${variable}\`.`);
  const isAdmin = may(me, 'administer');
  return [
    isAdmin && {
      title: 'Sync from Databricks',
      text: `Reads the system tables through a SQL warehouse, named by the \`DATABRICKS_*\` variables.${withToken('HEADWATER_TOKEN')}`,
      command: `headwater sync${url}`,
    },
    isAdmin && {
      title: 'Import files',
      text: `An export of the system tables, OpenLineage events, SQL, or the files of dbt, DataStage, BI tools and other catalogs.${withToken('HEADWATER_TOKEN')}`,
      uploads: true,
      command: `headwater import ./lineage-export${url}`,
    },
    !isAdmin &&
      may(me, 'declare') && {
        title: 'Declare lineage',
        text: `List edges that no system records in a CSV file.${withToken('HEADWATER_TOKEN')}`,
        command: `headwater import ./edges.csv${url}`,
        uploads: true,
      },
    may(me, 'push') && {
      title: 'Send OpenLineage events',
      text: `Point the HTTP transport of Spark, Airflow or dbt at this server.${withToken('OPENLINEAGE_API_KEY')}`,
      command: `OPENLINEAGE_URL=${location.origin}`,
    },
    isLocal && {
      title: 'Look around first',
      text: 'Serves a sample lakehouse on a free port, apart from this store.',
      command: 'headwater demo --port 0',
    },
  ].filter((way) => way !== false);
}

/** For a viewer who is shown no dataset: either there is none, or none is theirs to see. */
export function EmptyStore({ gaps }: { gaps: Gap[] }): ReactNode {
  const isEmpty = gaps.some((gap) => gap.kind === 'no_lineage');
  return (
    <Awaited answer={useMe()}>
      {(me) =>
        isEmpty || me.sees_everything ? <WaysIn ways={waysOf(me)} gaps={gaps} /> : <NothingVisible me={me} />
      }
    </Awaited>
  );
}

function NothingVisible({ me }: { me: Me }): ReactNode {
  return (
    <Notice icon={<Lock />} title="Nothing here is visible to you" heads="page">
      <p className="wrap-anywhere text-muted">
        You are signed in as <span className="font-medium text-ink">{me.name}</span>.{' '}
        <Prose>{howToGetAccess(me)}</Prose>
      </p>
    </Notice>
  );
}

function WaysIn({ ways, gaps }: { ways: Way[]; gaps: Gap[] }): ReactNode {
  return (
    <>
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">There is no lineage here yet</h1>
        <p className="mt-1 text-muted">
          {ways.length > 0 ? 'Bring some in, and' : 'Once an admin brings some in,'} this page fills by
          itself.
        </p>
      </div>
      <Gaps gaps={gaps.filter((gap) => gap.kind !== 'no_lineage')} />
      <ul className="grid gap-4 empty:hidden lg:grid-cols-2">
        {ways.map(({ title, text, command, uploads }) => (
          <li key={title} className="flex flex-col gap-1 rounded-lg border bg-raised p-4 shadow-card">
            <h2 className="font-semibold">{title}</h2>
            <p className="mb-2 flex-1 text-muted">
              <Prose>{text}</Prose>
            </p>
            {uploads && (
              <Link
                href="/systems?tab=import"
                prefetch={false}
                className="control control-primary mb-1 self-start"
              >
                Upload files
              </Link>
            )}
            <code className="rounded-md border bg-sunken px-3 py-2 font-mono text-xs wrap-anywhere select-all">
              {command}
            </code>
          </li>
        ))}
      </ul>
    </>
  );
}
