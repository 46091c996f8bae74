'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermittedTabs } from '@/components/ui/permitted-tabs';
import { TABS } from './tabs';

export function SystemsPage(): ReactNode {
  return (
    <PermittedTabs title="Systems" path="/systems" tabs={TABS}>
      <a
        href="/api/v1/openlineage?format=json"
        download
        className="control"
        title="Every edge that you may see"
      >
        <Download className="text-muted" /> Export as OpenLineage
      </a>
    </PermittedTabs>
  );
}
