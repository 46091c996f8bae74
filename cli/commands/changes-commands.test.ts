import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { formatTime } from '@/lib/model/time';
import { writeExport } from '@/test/support/export-files';
import { march } from '@/test/support/notation';
import { headwater } from '@/test/support/product';
import { run, write } from '@/test/support/system-rows';

test('changes prints each with its impact, and diff the edges that came and went', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'headwater-changes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const data = ['--data', path.join(folder, 'data')];
  writeExport(path.join(folder, 'export'), [
    ...run('REPLACE', march(1), 'raw.old#x -> mart.c#x'),
    ...run('REPLACE', march(5), 'raw.new#x -> mart.c#x'),
    ...write(march(1), 'mart.c#x -> mart.d#x'),
  ]);
  await headwater(['import', path.join(folder, 'export'), ...data]);

  const changes = await headwater(['changes', 'farm.mart.d', '--kind', 'lineage_changed', ...data]);
  expect(changes.out).toMatch(
    /began to read `new` and stopped reading `old`\. +Changing the values of `c` changes 1 dataset/,
  );
  expect(changes.err).toContain('1 change of lineage at or upstream of `d`.');

  const diff = await headwater([
    'diff',
    'farm.mart.d.x',
    '--since',
    formatTime(march(2)),
    '--format=csv',
    ...data,
  ]);
  expect(diff.out.trim().split('\n').slice(1)).toEqual([
    'added,farm.raw.new,x,farm.mart.c,x,direct',
    'removed,farm.raw.old,x,farm.mart.c,x,direct',
  ]);
});
