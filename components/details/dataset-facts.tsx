import type { ReactNode } from 'react';
import { Tags } from '@/components/ui/badge';
import type { DatasetDetails } from '@/lib/answers/shapes/details';

export function datasetFacts({ owner, tags, storage, aliases }: DatasetDetails): Record<string, ReactNode> {
  const otherNames = aliases.filter((alias) => alias !== storage);
  return {
    Owner: owner,
    Tags: tags.length > 0 && <Tags tags={tags} />,
    'Stored at': storage && <code className="font-mono">{storage}</code>,
    'Also named':
      otherNames.length > 0 &&
      otherNames.map((alias) => (
        <code key={alias} className="block font-mono">
          {alias}
        </code>
      )),
  };
}
