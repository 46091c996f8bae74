import type { ReactNode } from 'react';

export function PageTitle({ children }: { children?: string | null }): ReactNode {
  return <title>{children ? `${children} · Headwater` : 'Headwater'}</title>;
}
