'use client';

import { type QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { setNonce } from 'get-nonce';
import { LogIn } from 'lucide-react';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useEffect, useState } from 'react';
import { withQuery } from '@/lib/model/addresses';
import { createQueryClient } from '@/components/api/query-client';
import { Notice } from '@/components/states/notice';

export function Providers(props: { nonce: string; children: ReactNode }): ReactNode {
  // The policy in force is the document's, whichever nonce a later render on the server is given.
  const [nonce] = useState(props.nonce);
  useEffect(() => setNonce(nonce), [nonce]);
  const [signedOut, setSignedOut] = useState(false);
  const [client] = useState(() => createQueryClient(() => setSignedOut(true)));
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
      <QueryClientProvider client={client}>
        <NuqsAdapter>{signedOut ? <SignedOut client={client} /> : props.children}</NuqsAdapter>
      </QueryClientProvider>
    </ThemeProvider>
  );
}

/** Takes the page's place, so that no answer stays on screen and nothing more is asked. */
function SignedOut({ client }: { client: QueryClient }): ReactNode {
  useEffect(() => {
    client.clear();
    location.replace(withQuery('/sign-in', { next: location.pathname + location.search }));
  }, [client]);
  return (
    <main className="flex h-dvh">
      <Notice role="status" icon={<LogIn />} title="You are signed out">
        <p className="text-muted">After signing in, you come back to this page.</p>
      </Notice>
    </main>
  );
}
