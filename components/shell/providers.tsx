'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, Suspense, useState } from 'react';
import { createQueryClient } from '@/components/api/query-client';

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <QueryClientProvider client={client}>
        <NuqsAdapter>
          {/* Pages are built ahead of time, and what reads the URL waits for the browser. */}
          <Suspense>{children}</Suspense>
        </NuqsAdapter>
      </QueryClientProvider>
    </ThemeProvider>
  );
}
