'use client';

import { useQuery } from '@tanstack/react-query';
import { KeyRound, SearchX } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { Awaited } from '@/components/states/awaited';
import { Notice } from '@/components/states/notice';
import { FilterInput } from '@/components/ui/filter-input';
import { RecordTable } from '@/components/ui/record-table';
import type { ListedToken } from '@/lib/answers/shapes/access';
import { foldCase } from '@/lib/model/names';
import { AdminFrame } from './admin-frame';
import { AgentsState } from './agents-state';
import { IssueToken } from './issue-token';
import { TokenRow } from './token-row';
import { TOKENS_KEY } from './use-token-change';

const COLUMNS = { Name: '', Roles: 'w-36', Sees: '', Issued: '', State: 'w-68' };

function TokenList({ tokens, filter }: { tokens: ListedToken[]; filter: string }): ReactNode {
  if (tokens.length === 0) {
    return (
      <Notice role="status" icon={<KeyRound />} title="No token has been issued">
        <p className="text-muted">Give each machine its own, with just the roles and names that it needs.</p>
      </Notice>
    );
  }
  const matching = tokens.filter(({ id, name, state, roles, sees, issued_by }) =>
    foldCase([id, name, state, issued_by, ...roles, ...sees].join('\n')).includes(foldCase(filter.trim())),
  );
  if (matching.length === 0) return <Notice role="status" icon={<SearchX />} title="No token matches" />;
  return (
    <RecordTable label="Tokens" columns={COLUMNS} stacks>
      {matching.map((token) => (
        <TokenRow key={token.id} token={token} />
      ))}
    </RecordTable>
  );
}

export function TokensPage(): ReactNode {
  const [filter, setFilter] = useQueryState('filter', parseAsString.withDefault(''));
  const answer = useQuery({
    queryKey: TOKENS_KEY,
    queryFn: ({ signal }) => operate('tokens', {}, signal),
    staleTime: 0,
  });
  const controls = (
    <>
      <FilterInput label="Filter by name, role, prefix or state" value={filter} onChange={setFilter} />
      <IssueToken />
    </>
  );
  return (
    <AdminFrame page="tokens" controls={controls}>
      <Awaited answer={answer}>
        {({ tokens }) => (
          <>
            <TokenList tokens={tokens} filter={filter} />
            <AgentsState />
          </>
        )}
      </Awaited>
    </AdminFrame>
  );
}
