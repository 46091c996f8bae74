import { useMutation, useQueries } from '@tanstack/react-query';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { allOf, answerQuery } from '@/components/api/use-answer';
import { Awaited } from '@/components/states/awaited';
import { KindIcon } from '@/components/ui/kind';
import { Label } from '@/components/ui/name';
import { Rows } from '@/components/ui/rows';
import type { Impact, OwnerToTell } from '@/lib/answers/shapes/impact';
import { SeverityLabel } from './severity';
import { countsInWords } from './severity-filter';
import { PAGE_SIZE, pageOf } from './impact-question';
import type { ImpactView } from './use-impact-view';

const NO_OWNER = 'No owner on record';

function lineOf(each: OwnerToTell): string {
  const examples = each.examples.map(({ label, severity }) => `${label} (${severity})`).join(', ');
  const more = each.datasets + each.processes + each.consumers - each.examples.length;
  return `- ${each.owner ?? NO_OWNER}: ${examples}${more > 0 ? ` and ${more} more` : ''}`;
}

function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const copy = useMutation({ mutationFn: () => navigator.clipboard.writeText(text) });
  return (
    <button className="control" onClick={() => copy.mutate()} onBlur={copy.reset}>
      {copy.isSuccess ? <Check className="text-good" /> : <Copy className="text-muted" />}
      <span aria-live="polite">
        {copy.isSuccess ? 'Copied' : copy.isError ? 'Not allowed to copy' : label}
      </span>
    </button>
  );
}

function Owner({ each, view }: { each: OwnerToTell; view: ImpactView }): ReactNode {
  return (
    <div className="px-2 py-2.5">
      <div className="flex items-center justify-between gap-2 px-2">
        <h2 className={each.owner ? 'text-xs font-semibold wrap-anywhere' : 'text-xs text-muted'}>
          {each.owner ?? NO_OWNER}
        </h2>
        <SeverityLabel severity={each.severity} />
      </div>
      <p className="px-2 pb-1 text-2xs text-muted">{countsInWords(each)}</p>
      {each.examples.map(({ name, label, kind }) => (
        <button
          key={name}
          aria-label={label}
          aria-pressed={view.selected === name}
          className="flex h-6 w-full items-center gap-2 rounded px-2 text-left text-xs hover:bg-hover aria-pressed:bg-accent-soft"
          onClick={() => view.select({ name })}
        >
          <KindIcon kind={kind} />
          <Label kind={kind} whole={name} className="flex-1">
            {label}
          </Label>
        </button>
      ))}
    </div>
  );
}

/** Every owner, so that what is copied leaves nobody out. */
export function WhomToTell({ view, first }: { view: ImpactView; first: Impact }): ReactNode {
  const length = Math.ceil(first.matched.owners / PAGE_SIZE);
  const queries = Array.from({ length }, (_, page) => answerQuery('impact', pageOf(view.narrowed, page)));
  return (
    <Awaited answer={allOf(useQueries({ queries }))}>
      {(pages) => {
        const owners = pages.flatMap((page) => page.owners);
        const names = owners.flatMap(({ owner }) => owner ?? []);
        return (
          <>
            {names.length > 0 && (
              <div className="flex gap-2 border-b px-3 pb-2">
                <CopyButton label="Copy names" text={names.join(', ')} />
                <CopyButton
                  label="Copy as a message"
                  text={[first.summary, '', ...owners.map(lineOf)].join('\n')}
                />
              </div>
            )}
            <div className="min-h-0 flex-1 overflow-y-auto contain-strict">
              <Rows items={owners} first={50} empty="Nobody owns anything that is listed here.">
                {(each) => <Owner each={each} view={view} />}
              </Rows>
            </div>
          </>
        );
      }}
    </Awaited>
  );
}
