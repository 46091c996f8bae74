import { expect } from 'vitest';
import type { Transaction } from '@/lib/store/store';
import { march } from '@/test/support/notation';
import { HOME_METASTORE, listedAt, read, run, tables, write } from '@/test/support/system-rows';
import type { Case } from '../case';

/** Folded between the first batch and the second, by a batch that then throws. */
export const lostRows = [
  run('REPLACE', march(2), 'raw.lost#kg -> clean.crop#kg'),
  write(march(2), 'clean.crop#kg -> mart.lost#kg'),
  read(march(2), 'clean.crop#kg'),
  tables('raw.lost', listedAt(march(3))),
].flat();

export function addLostName(transaction: Transaction, catalog: string) {
  const text = 'INSERT INTO node SELECT max(id) + 1, :metastore, :name, :version FROM node';
  const parameters = {
    metastore: HOME_METASTORE,
    name: `${catalog}.mart.lost`,
    version: transaction.version,
  };
  return transaction.run({ name: 'lost name', text }, parameters);
}

export const failedBatch: Case = {
  title: 'adds nothing and ends nothing, even once later batches have reused its version and ids',
  first: [write(march(1), 'raw.north#kg -> clean.crop#kg')],
  second: [write(march(1), 'raw.south#kg -> clean.crop#kg')],
  edges: ['raw.north#kg -> clean.crop#kg', 'raw.south#kg -> clean.crop#kg'],
  up: { 'clean.crop#kg': ['1 raw.north#kg', '1 raw.south#kg'] },
  async check({ trace }) {
    await expect(trace('up', 'mart.lost')).rejects.toMatchObject({ code: 'unknown_name' });
  },
};
