import { expect, test } from 'vitest';
import { pageAddress } from './page-address';

test.each([
  ['/', '/'],
  ['/?at=2026-03-01', '/'],
  ['/explore?node=a.b.c&filter=what?', '/explore'],
  ['/admin/audit?user=_rsc=1&_rsc=x1', '/admin/audit?_rsc=x1'],
  ['/explore?node=a&_rsc', '/explore?_rsc'],
])('%s is rendered as %s', (url, address) => expect(pageAddress(url)).toBe(address));

test.each(['/sign-in?error=failed', '/explore/?node=a.b.c', '/_next/static/app.css?v=1'])(
  '%s keeps its query',
  (url) => expect(pageAddress(url)).toBe(url),
);
