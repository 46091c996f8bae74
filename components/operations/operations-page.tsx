'use client';

import type { ReactNode } from 'react';
import { PermittedTabs } from '@/components/ui/permitted-tabs';
import { TABS } from './tabs';

export function OperationsPage(): ReactNode {
  return <PermittedTabs title="Operations" path="/operations" tabs={TABS} />;
}
