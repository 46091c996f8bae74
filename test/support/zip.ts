import { crc32, deflateRawSync } from 'node:zlib';

const [VERSION, UTF_8_NAMES, DEFLATED] = [20, 0x800, 8];

/** Little-endian fields, each as its value and its size in bytes. */
function fields(...list: [value: number, size: number][]): Buffer {
  return Buffer.concat(
    list.map(([value, size]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, Math.min(size, 4));
      return field;
    }),
  );
}

export function zipOf(files: Record<string, string | Buffer>): Buffer {
  const [entries, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const method = fields([VERSION, 2], [UTF_8_NAMES, 2], [DEFLATED, 6]);
    const sizes = fields([crc32(bytes), 4], [packed.length, 4], [bytes.length, 4], [name.length, 4]);
    const entry = Buffer.concat([fields([0x04034b50, 4]), method, sizes, name, packed]);
    directory.push(fields([0x02014b50, 4], [VERSION, 2]), method, sizes, fields([0, 10], [offset, 4]), name);
    entries.push(entry);
    offset += entry.length;
  }
  const [index, count] = [Buffer.concat(directory), entries.length];
  const end = fields([0x06054b50, 8], [count, 2], [count, 2], [index.length, 4], [offset, 6]);
  return Buffer.concat([...entries, index, end]);
}
