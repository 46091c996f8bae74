import { expect, test } from 'vitest';
import { missingLine, runnable } from './shell';

test('a line gives its words, its file and its status', () => {
  expect(runnable("headwater trace '`s3://a/b`.c' > out.csv  # exits 1")).toEqual({
    program: 'headwater',
    args: ['trace', '`s3://a/b`.c'],
    file: 'out.csv',
    status: 1,
  });
});

test.each([
  ['curl https://example.com/a', 'beyond the demo'],
  ['curl example.com', 'beyond the demo'],
  ['curl http://127.0.0.1:3000.example.com/', 'beyond the demo'],
  ['curl -x example.com http://127.0.0.1:3000/api/health', 'beyond the demo'],
  ['headwater edges --url=https://example.com', 'beyond the demo'],
  ['headwater edges --data /srv/headwater', 'beyond the demo'],
  ['headwater trace kafka://example.com:9092/orders', 'beyond the demo'],
  ['headwater trace `s3://a/b`.c', 'needs a shell'],
  ['headwater edges | head', 'needs a shell'],
  ['headwater edges > ../edges.csv', 'another folder'],
  ['HEADWATER_SCHEMA=a.b headwater sync', 'neither'],
])('%s is not run', (line, reason) => {
  expect(() => runnable(line)).toThrow(reason);
});

test('shown output must be printed, in its order', () => {
  const printed = 'A   B\n1   (2)\n3   4\n';
  expect(missingLine('A B\n…\n3 …', printed)).toBeUndefined();
  expect(missingLine('3 4\n1 (2)', printed)).toBe('1 (2)');
  expect(missingLine('1 2', printed)).toBe('1 2');
});
