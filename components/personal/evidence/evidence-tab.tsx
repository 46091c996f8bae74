import { Eraser, Eye, ScrollText, Tags } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { usePersonalView } from '@/components/personal/use-personal-view';
import { TabBody } from '@/components/states/tab-parts';
import { withQuery } from '@/lib/model/addresses';
import { ErasureSection } from './erasure-section';
import { ReadersSection } from './readers-section';
import { RecordSection } from './record-section';
import { TagsSection } from './tags-section';

const PIECES = [
  {
    name: 'record',
    label: 'Article 30 record',
    about: 'What is held, and why',
    Icon: ScrollText,
    Section: RecordSection,
  },
  {
    name: 'erasure',
    label: 'Erasure plan',
    about: 'Each copy of an identifier',
    Icon: Eraser,
    Section: ErasureSection,
  },
  { name: 'readers', label: 'Readers', about: 'Who read it in a period', Icon: Eye, Section: ReadersSection },
  { name: 'tags', label: 'Tag statements', about: 'For inherited columns', Icon: Tags, Section: TagsSection },
];

/** One piece at a time, since each is a question that goes to the audit log. */
export function EvidenceTab(): ReactNode {
  const { scope } = usePersonalView();
  const query = useSearchParams();
  const shown = PIECES.find(({ name }) => name === query.get('piece')) ?? PIECES[0];
  return (
    <TabBody>
      <nav aria-label="Evidence" className="grid grid-cols-2 gap-2 md:grid-cols-4 print:hidden">
        {PIECES.map(({ name, label, about, Icon }) => (
          <Link
            key={name}
            href={withQuery('/personal', {
              tab: 'evidence',
              piece: name,
              ...scope,
              version: query.get('version'),
            })}
            prefetch={false}
            aria-current={name === shown.name ? 'true' : undefined}
            className="flex gap-2.5 rounded-lg border bg-raised px-3 py-2 shadow-card hover:bg-hover aria-[current]:border-accent aria-[current]:ring-1 aria-[current]:ring-accent"
          >
            <Icon className="mt-0.75 size-4 text-muted" />
            <span className="min-w-0">
              <span className="block font-medium">{label}</span>
              <span className="block text-xs text-muted">{about}</span>
            </span>
          </Link>
        ))}
      </nav>
      <shown.Section />
    </TabBody>
  );
}
