import { Command } from 'cmdk';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { GoneBadge } from '@/components/ui/badge';
import { kindLabel } from '@/components/ui/kind';
import { NodeSummary } from '@/components/ui/node-row';
import type { SearchedText, SearchResult } from '@/lib/answers/shapes/search';

const TEXT_LABELS: Record<SearchedText, string> = {
  tag: 'Tag',
  owner: 'Owner',
  comment: 'Comment',
  expression: 'Expression',
};

/** The text, with the typed words picked out where a word of it begins. */
function Marked({ text, typed }: { text: string; typed: string }): ReactNode {
  const words = typed.match(/[\p{L}\p{N}]+/gu)?.sort((a, b) => b.length - a.length);
  if (!words) return text;
  return text.split(new RegExp(String.raw`(?<![\p{L}\p{N}])(${words.join('|')})`, 'iu')).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} className="bg-transparent font-semibold text-ink">
        {part}
      </mark>
    ),
  );
}

interface Props {
  value: string;
  result: Omit<SearchResult, 'gone'> & { gone?: boolean };
  typed?: string;
  onSelect: () => void;
}

export function ResultItem({ value, result, typed = '', onSelect }: Props): ReactNode {
  const { kind, label, place, name, match } = result;
  const why = match ? `. ${TEXT_LABELS[match.in]}: ${match.excerpt}` : '';
  return (
    <Command.Item
      value={value}
      aria-label={`${kindLabel(kind)} ${label}, ${place || name}${why}`}
      onSelect={onSelect}
      className="menu-item flex-wrap gap-x-2.5 gap-y-0 px-2.5"
    >
      <NodeSummary node={result}>
        {result.gone && <GoneBadge />}
        {kindLabel(kind)}
      </NodeSummary>
      {match && (
        <span className="w-full truncate pl-6 text-2xs text-muted">
          {TEXT_LABELS[match.in]}:{' '}
          <span className={clsx((match.in === 'expression' || match.in === 'tag') && 'font-mono')}>
            <Marked text={match.excerpt} typed={typed} />
          </span>
        </span>
      )}
    </Command.Item>
  );
}
