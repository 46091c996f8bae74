import { SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Notice } from '@/components/states/notice';
import { PageTitle } from '@/components/ui/page-title';

export default function NotFound(): ReactNode {
  return (
    <Notice icon={<SearchX />} title="There is no page at this address">
      <PageTitle>Not found</PageTitle>
      <Link href="/" className="control">
        Go to the home page
      </Link>
    </Notice>
  );
}
