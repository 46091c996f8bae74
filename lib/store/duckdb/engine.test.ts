import { expect, onTestFinished, test } from 'vitest';
import { openDuckDb } from './engine';

const COLUMNS = { id: 'bigint', note: 'string', seen: 'timestamp', kept: 'boolean' } as const;

test('rows are stored as they were given, in a batch or outside one, and whole or not at all', async () => {
  const engine = await openDuckDb(':memory:');
  onTestFinished(() => engine.close());
  const sql = (text: string) => ({ name: 'test', text });
  await engine.run(sql('CREATE TABLE notes (id INT, note STRING, seen TIMESTAMP, kept BOOLEAN)'));
  const rows = [
    { id: 1, note: "it's \0 $1 😀", seen: 1_767_225_600_123, kept: true },
    { id: 2, note: null, seen: null, kept: null },
    { id: 3, note: '', seen: 0, kept: false },
  ];
  await engine.append('notes', COLUMNS, []);
  await engine.append('notes', COLUMNS, rows);
  await engine.write((session) => session.append('notes', COLUMNS, rows));
  await expect(engine.append('notes', COLUMNS, [rows[0], { id: 2 ** 40 }])).rejects.toThrow(/out of range/);

  const stored = [];
  for await (const chunk of engine.rows(sql('SELECT * FROM notes'))) stored.push(...chunk);
  expect(stored).toEqual([...rows, ...rows]);
});
