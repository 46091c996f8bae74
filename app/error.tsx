'use client';

import type { ReactNode } from 'react';
import { Failure } from '@/components/states/failure';

export default function PageError({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return <Failure error={error} retry={reset} />;
}
