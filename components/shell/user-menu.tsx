import { useMutation } from '@tanstack/react-query';
import { CircleUser, KeyRound, LogOut, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '@/components/api/use-me';
import { signOut } from '@/components/sign-in/sign-out';
import { Badge } from '@/components/ui/badge';
import { Menu, MenuItem, MenuLink } from '@/components/ui/menu';
import { may } from '@/lib/model/rights';

export function UserMenu(): ReactNode {
  const me = useMe().data;
  const leaving = useMutation({ mutationFn: () => signOut() });
  // Locally there is no sign-in, and Databricks Apps and tokens have theirs elsewhere.
  const hasSession = me?.proof === 'oidc' || me?.proof === 'databricks';
  return (
    <>
      {leaving.isError && (
        <span role="alert" className="flex">
          <Badge tone="warn" title={leaving.error.message}>
            Still signed in
          </Badge>
        </span>
      )}
      <Menu
        trigger={
          <button className="control-icon" aria-label="Account" title={me?.name} disabled={!me}>
            <CircleUser className="size-4" />
          </button>
        }
      >
        {me && (
          <>
            <div className="w-64 space-y-1.5 px-2 py-1.5 not-last:mb-1 not-last:border-b not-last:pb-2.5">
              <p className="font-medium wrap-anywhere">{me.proof === 'local' ? 'Local user' : me.name}</p>
              <p className="flex flex-wrap gap-1">
                {(me.roles.length > 0 ? me.roles : ['no role']).map((role) => (
                  <Badge key={role}>{role}</Badge>
                ))}
              </p>
              <p className="text-xs text-muted">
                {me.sees_everything ? 'You see everything.' : 'You see what is granted to you.'}
              </p>
            </div>
            {may(me, 'audit') && <MenuLink icon={<ScrollText />} label="Audit log" href="/admin/audit" />}
            {may(me, 'administer') && <MenuLink icon={<KeyRound />} label="Tokens" href="/admin/tokens" />}
            {hasSession && <MenuItem icon={<LogOut />} label="Sign out" onSelect={() => leaving.mutate()} />}
          </>
        )}
      </Menu>
    </>
  );
}
