import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { type Exposure, secure } from './content-policy';

function header(name: string, exposure: Exposure) {
  const request = new IncomingMessage(new Socket());
  const response = new ServerResponse(request);
  secure(request, response, exposure);
  return response.getHeader(name);
}

test('browsers are held to https only where the public address is https', () => {
  const strictness = (publicUrl?: string) => header('strict-transport-security', { publicUrl });
  expect(strictness('https://headwater.example.com')).toBe('max-age=31536000');
  expect(strictness('http://127.0.0.1:3000')).toBeUndefined();
  expect(strictness()).toBeUndefined();
});

test('only development allows eval, and even that no inline script', () => {
  const scripts = (dev: boolean) =>
    /script-src [^;]+/.exec(String(header('content-security-policy', { dev })))![0];
  expect(scripts(false)).toMatch(/^script-src 'self' 'nonce-[^']{24}'$/);
  expect(scripts(true)).toMatch(/^script-src 'self' 'nonce-[^']{24}' 'unsafe-eval'$/);
});
