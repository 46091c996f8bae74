import { SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { PageTitle } from '@/components/shell/page-title';
import { Notice } from '@/components/states/notice';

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
