/** Reads what `sql/fragments/packed.sql` wrote: records of fields. */
export function unpack(value: string | undefined): string[][] {
  return value ? value.split('\x1e').map((record) => record.split('\x1f')) : [];
}
