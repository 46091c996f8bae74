import type { ReactNode } from 'react';
import { Gaps } from '@/components/states/gaps';
import { Prose } from '@/components/ui/prose';
import type { Gap } from '@/lib/answers/shapes/common';

export function EmptyStore({ gaps }: { gaps: Gap[] }): ReactNode {
  const ways = [
    {
      title: 'Sync from Databricks',
      text: 'Reads the system tables through a SQL warehouse, named by the `DATABRICKS_*` variables.',
      command: 'headwater sync',
    },
    {
      title: 'Import files',
      text: 'An export of the system tables, OpenLineage events, or edges declared in a CSV file.',
      command: 'headwater import ./lineage-export',
    },
    {
      title: 'Send OpenLineage events',
      text: 'Point the HTTP transport of Spark, Airflow or dbt at this server.',
      command: `OPENLINEAGE_URL=${location.origin}`,
    },
    {
      title: 'Look around first',
      text: 'Serves a sample lakehouse on a free port, apart from this store.',
      command: 'headwater demo --port 0',
    },
  ];
  return (
    <>
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">There is no lineage here yet</h1>
        <p className="mt-1 text-muted">Bring some in, and this page fills by itself.</p>
      </div>
      <Gaps gaps={gaps.filter((gap) => gap.kind !== 'no_lineage')} />
      <ul className="grid gap-4 lg:grid-cols-2">
        {ways.map(({ title, text, command }) => (
          <li key={title} className="flex flex-col gap-1 rounded-lg border bg-raised p-4 shadow-card">
            <h2 className="font-semibold">{title}</h2>
            <p className="mb-2 flex-1 text-muted">
              <Prose>{text}</Prose>
            </p>
            <code className="rounded-md border bg-sunken px-3 py-2 font-mono text-xs wrap-anywhere select-all">
              {command}
            </code>
          </li>
        ))}
      </ul>
    </>
  );
}
