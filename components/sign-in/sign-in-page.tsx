'use client';

import { CircleAlert, Hourglass, LogIn, LogOut } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { isWarehouseStarting } from '@/components/api/query-client';
import { Notice } from '@/components/states/notice';
import { PageTitle } from '@/components/ui/page-title';
import { Prose } from '@/components/ui/prose';
import { useSignIn, type SignInState } from './use-sign-in';

export function SignInPage(): ReactNode {
  const [state, start] = useSignIn(useSearchParams());
  return (
    <main className="flex h-dvh flex-col bg-sunken">
      <PageTitle>Sign in</PageTitle>
      <h1 className="flex items-center gap-2 p-4 font-semibold">
        <img src="/icon.svg" alt="" className="size-5" />
        Headwater
      </h1>
      <Progress state={state} start={start} />
    </main>
  );
}

function Progress({ state, start }: { state: SignInState; start: () => void }): ReactNode {
  if (state === 'starting') return <Notice role="status" icon={<LogIn />} title="Signing you in…" />;
  if (state === 'signed_out') {
    return (
      <Notice role="status" icon={<LogOut />} title="You have signed out">
        <p className="text-muted">You may still be signed in at your organisation&apos;s provider.</p>
        <button className="control control-primary" onClick={start}>
          Sign in again
        </button>
      </Notice>
    );
  }
  if (isWarehouseStarting(state)) {
    return (
      <Notice role="status" icon={<Hourglass />} title="Waiting to sign you in">
        <p className="text-muted">{state.message}</p>
      </Notice>
    );
  }
  return (
    <Notice role="alert" icon={<CircleAlert />} title="You could not be signed in">
      <p className="wrap-anywhere text-muted">
        <Prose>{state.message}</Prose>
      </p>
      <button className="control control-primary" onClick={start}>
        Try again
      </button>
    </Notice>
  );
}
