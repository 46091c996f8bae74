import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Providers } from '@/components/shell/providers';
import { Shell } from '@/components/shell/shell';

export const metadata: Metadata = { icons: '/icon.svg' };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    // The theme's class is set before React starts, so that a dark page never flashes white.
    <html lang="en" suppressHydrationWarning>
      <body>
        <Providers>
          <Shell>{children}</Shell>
        </Providers>
      </body>
    </html>
  );
}
