import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

const HEADERS = new Map([
  ['x-content-type-options', 'nosniff'],
  ['x-frame-options', 'DENY'],
  // Addresses hold the names of tables.
  ['referrer-policy', 'no-referrer'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['permissions-policy', 'camera=(), geolocation=(), microphone=(), payment=(), usb=()'],
  ['x-dns-prefetch-control', 'off'],
]);

export interface Exposure {
  /** Pages are compiled as they change, which takes `eval` and inline styles. */
  dev?: boolean;
  /** The address that people open, where it is not the one that is listened on. */
  publicUrl?: string;
}

/** No other origin is named, so a page can neither load from one nor send to one. */
function policyOf(nonce: string, dev: boolean): string {
  return [
    "default-src 'none'",
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ''}`,
    `style-src 'self' ${dev ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "base-uri 'none'",
    "object-src 'none'",
  ].join('; ');
}

/** Sets the headers that every response has, whoever goes on to answer it. */
export function secure(
  request: IncomingMessage,
  response: ServerResponse,
  { dev = false, publicUrl }: Exposure = {},
): void {
  const nonce = randomBytes(16).toString('base64');
  const policy = policyOf(nonce, dev);
  // Next takes the nonce for its scripts from the request's policy, and the root layout from `x-nonce`.
  Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
  response.setHeaders(HEADERS).setHeader('content-security-policy', policy);
  if (publicUrl?.startsWith('https:')) response.setHeader('strict-transport-security', 'max-age=31536000');
  // Built files are the same for everyone, and named by their content.
  if (!request.url?.startsWith('/_next/static/')) response.setHeader('cache-control', 'private, no-store');
}
