import { useMutation } from '@tanstack/react-query';
import { Check, ClipboardList, Link2, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDebouncedCallback } from 'use-debounce';
import { linkTo, type Shared, ticketText } from '@/components/wording/ticket';
import { formatMoment } from '@/components/wording/times';
import { Menu, MenuItem } from './menu';

const OUTCOMES = { idle: 'Copy', pending: 'Copy', success: 'Copied', error: 'Not allowed to copy' };
const OUTCOME_MS = 2000;

interface Props {
  /** What the ticket's link is called, such as "Impact". */
  subject: string;
  answer: Shared | undefined;
  /** Parameters of the address that a ticket's reader must not learn. */
  withheld?: string[];
}

function without(parameters: string[], address: string): string {
  const url = new URL(address);
  for (const key of parameters) url.searchParams.delete(key);
  return url.href;
}

export function ShareMenu({ subject, answer, withheld = [] }: Props): ReactNode {
  const copy = useMutation({
    mutationFn: (text: string) => navigator.clipboard.writeText(text),
  });
  const forget = useDebouncedCallback(copy.reset, OUTCOME_MS);
  const put = (text: string): void => copy.mutate(text, { onSettled: forget });
  return (
    <Menu
      trigger={
        <button className="control disabled:opacity-50" disabled={!answer}>
          {copy.isSuccess ? <Check className="text-good" /> : <Link2 className="text-muted" />}
          <span aria-live="polite">{OUTCOMES[copy.status]}</span>
        </button>
      }
    >
      {answer && (
        <>
          <MenuItem
            icon={<Link2 />}
            label="Copy live link"
            hint="Shows the answer of whenever it is opened"
            onSelect={() => put(linkTo(location.href))}
          />
          <MenuItem
            icon={<Snowflake />}
            label="Copy frozen link"
            hint={`Stays at ${formatMoment(answer.at)}`}
            onSelect={() => put(linkTo(location.href, answer))}
          />
          <MenuItem
            icon={<ClipboardList />}
            label="Copy for ticket"
            hint="The answer, its gaps and the frozen link, as Markdown"
            onSelect={() => put(ticketText(subject, answer, without(withheld, location.href)))}
          />
        </>
      )}
    </Menu>
  );
}
