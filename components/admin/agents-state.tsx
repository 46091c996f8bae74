import { useQuery } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import type { ReactNode } from 'react';
import { operate } from '@/components/api/operate';
import { Badge } from '@/components/ui/badge';

const Code = ({ children }: { children: string }): ReactNode => (
  <code className="font-mono wrap-anywhere text-ink">{children}</code>
);

/** Whether agents may connect, and how they do. */
export function AgentsState(): ReactNode {
  const { data } = useQuery({ queryKey: ['agents'], queryFn: ({ signal }) => operate('agents', {}, signal) });
  if (!data) return null;
  return (
    <section aria-label="Agents" className="space-y-1 border-t border-line pt-4 text-xs leading-5">
      <div className="flex items-center gap-2">
        <Bot className="text-muted" />
        <h2 className="font-semibold">Agents, by MCP</h2>
        <Badge>{data.enabled ? 'On' : 'Off'}</Badge>
      </div>
      <p className="max-w-3xl text-muted">
        {data.enabled ? (
          <>
            Issue the agent a viewer token with just the names that it needs, and point it at{' '}
            <Code>{`${location.origin}/api/v1/mcp`}</Code> with the header{' '}
            <Code>{'Authorization: Bearer <token>'}</Code>. It can only read.
          </>
        ) : (
          <>
            An agent may send what it reads to a model outside the account. To let agents ask about lineage,
            start the server with <Code>HEADWATER_MCP=on</Code>.
          </>
        )}
      </p>
    </section>
  );
}
