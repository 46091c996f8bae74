import type { ReactNode } from 'react';

export function ImportTab(): ReactNode {
  return null;
}
