import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  url: string | null;
  children: ReactNode;
}

/** Its text, as a link into Databricks where the address is known. */
export function WorkspaceLink({ url, children }: Props): ReactNode {
  if (!url) return children;
  return (
    <a href={url} target="_blank" rel="noreferrer" className="text-link">
      {children}
      <ExternalLink className="ml-1 inline size-3 align-[-1px]" />
    </a>
  );
}

export function OpenInDatabricks({ url }: Pick<Props, 'url'>): ReactNode {
  return (
    url && (
      <a href={url} target="_blank" rel="noreferrer" className="control" aria-label="Open in Databricks">
        Databricks <ExternalLink />
      </a>
    )
  );
}
