import type { ReactNode } from 'react';

export function DeclaredTab(): ReactNode {
  return null;
}
