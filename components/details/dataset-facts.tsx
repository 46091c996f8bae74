import Link from 'next/link';
import type { ReactNode } from 'react';
import { missingHref } from '@/lib/model/addresses';
import { Ago } from '@/components/ui/ago';
import { Tags } from '@/components/ui/badge';
import type { DatasetDetails, OtherName } from '@/lib/answers/shapes/details';
import { isOutside } from '@/lib/model/kinds';

const EVIDENCE: Record<OtherName['evidence'], string> = {
  location: 'Shared storage',
  symlink: 'OpenLineage symlink',
  rename: 'Renamed',
  staging: 'Staging table',
  declared: 'Declared alias',
  rule: 'Alias rule',
  merge: 'Merged',
};

function OtherNameLine({ other: { name, evidence, rule, by, since } }: { other: OtherName }): ReactNode {
  return (
    <div>
      <code className="block font-mono">{name}</code>
      <p title={rule ?? undefined} className="text-2xs leading-5 text-muted">
        {EVIDENCE[evidence]}
        {by && ` by ${by}`}
        {since && (
          <>
            {' '}
            · <Ago time={since} />
          </>
        )}
      </p>
    </div>
  );
}

export function datasetFacts({
  root,
  owner,
  tags,
  storage,
  other_names,
}: DatasetDetails): Record<string, ReactNode> {
  const otherNames = other_names.filter(({ name }) => name !== storage);
  return {
    Owner: owner,
    Tags: tags.length > 0 && <Tags tags={tags} />,
    'Stored at': storage && <code className="font-mono">{storage}</code>,
    'Also named':
      otherNames.length > 0 && otherNames.map((other) => <OtherNameLine key={other.name} other={other} />),
    Lineage: !isOutside(root.kind) && (
      <Link href={missingHref(root.dataset)} prefetch={false} className="text-link">
        Is any missing, and why?
      </Link>
    ),
  };
}
