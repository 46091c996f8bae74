'use client';

import type { ReactNode } from 'react';
import { PermittedTabs } from '@/components/ui/permitted-tabs';
import { TABS } from './tabs';

export function SystemsPage(): ReactNode {
  return <PermittedTabs title="Systems" path="/systems" tabs={TABS} />;
}
