import { useMutation } from '@tanstack/react-query';
import { Check, ClipboardList, Link2, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDebouncedCallback } from 'use-debounce';
import { Menu, MenuItem } from '@/components/ui/menu';
import { formatMoment } from '@/components/wording/times';
import type { Trace } from '@/lib/answers/shapes/trace';
import { linkAt, ticketText } from './ticket';

const OUTCOMES = { idle: 'Copy', pending: 'Copy', success: 'Copied', error: 'Not allowed to copy' };
const OUTCOME_MS = 2000;

export function ShareMenu({ traces }: { traces: Trace[] | undefined }): ReactNode {
  const copy = useMutation({
    mutationFn: (text: string) => navigator.clipboard.writeText(text),
    networkMode: 'always',
  });
  const forget = useDebouncedCallback(copy.reset, OUTCOME_MS);
  const put = (text: string): void => copy.mutate(text, { onSettled: forget });
  return (
    <Menu
      trigger={
        <button className="control disabled:opacity-50" disabled={!traces}>
          {copy.isSuccess ? <Check className="text-good" /> : <Link2 className="text-muted" />}
          <span aria-live="polite">{OUTCOMES[copy.status]}</span>
        </button>
      }
    >
      {traces && (
        <>
          <MenuItem
            icon={<Link2 />}
            label="Copy live link"
            hint="Shows the lineage of whenever it is opened"
            onSelect={() => put(linkAt(location.href, null))}
          />
          <MenuItem
            icon={<Snowflake />}
            label="Copy frozen link"
            hint={`Stays at ${formatMoment(traces[0].at)}`}
            onSelect={() => put(linkAt(location.href, traces[0].at))}
          />
          <MenuItem
            icon={<ClipboardList />}
            label="Copy for ticket"
            hint="The answer, its gaps and the frozen link, as Markdown"
            onSelect={() => put(ticketText(traces, location.href))}
          />
        </>
      )}
    </Menu>
  );
}
