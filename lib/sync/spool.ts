import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { failedInScratch } from '@/lib/store/scratch-folder';

const LENGTH_BYTES = 4;

/**
 * Records that an import keeps on disk until its batch. The calls block, since each only copies to or from the
 * page cache, and a trip through the thread pool would cost ten times that.
 */
export class Spool {
  private readonly descriptor: number;
  private size = 0;

  private constructor(file: string) {
    this.descriptor = openSync(file, 'ax+');
    // Without a name, it goes even with a process that is killed.
    unlinkSync(file);
  }

  static async use<Result>(file: string, work: (spool: Spool) => Promise<Result>): Promise<Result> {
    const spool = new Spool(file);
    try {
      return await work(spool);
    } finally {
      closeSync(spool.descriptor);
    }
  }

  /** Gives the place by which it is read again. */
  add(record: Buffer): number {
    const place = this.size;
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(record.length);
    try {
      appendFileSync(this.descriptor, Buffer.concat([length, record]));
    } catch (error) {
      failedInScratch(error);
    }
    this.size += LENGTH_BYTES + record.length;
    return place;
  }

  at(place: number): Buffer {
    return this.bytes(place + LENGTH_BYTES, this.bytes(place, LENGTH_BYTES).readUInt32LE());
  }

  private bytes(from: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.descriptor, bytes, 0, length, from) < length)
      throw new Error('A scratch file of the import was cut short.');
    return bytes;
  }
}
