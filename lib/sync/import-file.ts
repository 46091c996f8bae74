/** Reads and checks one file of an import, before anything is stored. */
import { Problem } from '@/lib/model/errors';
import type { Alias, Facts, Flow } from '@/lib/model/facts';
import type { Stitch } from '@/lib/model/stitch';
import type { Instant } from '@/lib/model/time';
import { aliasesAndRules, DECLARED_ALIASES, readAlias } from '@/lib/sources/declared/aliases';
import { DECLARED_EDGES, readEdge } from '@/lib/sources/declared/edges';
import { readRows, type Cells } from '@/lib/sources/declared/rows';
import type { Hold } from '@/lib/sources/files/allowance';
import { csvRows } from '@/lib/sources/files/csv';
import { readEvents } from '@/lib/sources/files/events';
import { recognise } from '@/lib/sources/files/recognise';
import { sqlTextOf } from '@/lib/sources/files/sql';
import type { InputFile } from '@/lib/sources/files/walk';
import { readDashboardFile, type DashboardFile } from '@/lib/sources/lakeview/file';
import type { Source, SourceFile } from '@/lib/sources/source';
import type { FileReader } from '@/lib/store/duckdb/file-reader';
import type { ImportEvents } from './import-events';
import { readExport, requireUsable, type ExportFile } from './import-export';

export interface Recognised {
  source: Source;
  file: SourceFile;
}

export type ReadFile = { input: InputFile } & (
  | { format: 'export'; file: ExportFile }
  | { format: 'declared_edges'; records: Flow[] }
  | { format: 'declared_aliases'; records: Alias[]; rules: Stitch[] }
  | { format: 'openlineage'; records: number }
  | { format: 'sql'; text: string }
  | ({ format: 'dashboard' } & DashboardFile)
  | ({ format: 'source' } & Recognised)
  | { format: 'skipped'; reason: string }
);

/** A file as its sender's rights are checked. Code is checked by the datasets that it names. */
export type Offered =
  | Exclude<ReadFile, { format: 'sql' | 'dashboard' }>
  | { input: InputFile; format: 'sql'; names: string[] }
  /** Before a source is given the schemas of these. `input` is its first file. */
  | { input: InputFile; format: 'schemas'; names: string[] }
  | { input: InputFile; format: 'reading'; facts: Partial<Facts> }
  | { input: InputFile; format: 'dashboard'; names: string[]; name: string; isLive: boolean };

export async function readFile(
  reader: FileReader,
  input: InputFile,
  at: Instant,
  hold: Hold,
  events: ImportEvents,
  refuse?: (event: unknown) => void,
): Promise<ReadFile> {
  const held = <Kept>(kept: Kept): Kept => (hold(JSON.stringify(kept).length), kept);
  const unusable = (reason: string): ReadFile => {
    const sentence = reason.replace(/\.?$/, '.');
    if (input.named) throw new Problem('bad_input', sentence);
    return { input, format: 'skipped', reason: sentence };
  };

  const content = await recognise(input);
  if (content.type === 'other') return unusable(content.reason);
  if (content.type === 'source')
    return { input, format: 'source', source: content.source, file: content.file };
  if (content.type === 'sql') return { input, format: 'sql', text: held(await sqlTextOf(content.head)) };
  if (content.type === 'dashboard')
    return { input, format: 'dashboard', ...held(await readDashboardFile(input.identity, content.file)) };
  if (content.type === 'events') {
    const { valid, fault } = await readEvents(content.file, (event) => events.add(event), refuse);
    if (fault === undefined) return { input, format: 'openlineage', records: valid };
    return unusable(`no OpenLineage event in it is valid. The first is ${fault}`);
  }
  if (content.type === 'csv') {
    const { file, layout, match } = content;
    const declared = <Item>(read: (cells: Cells) => Item): Promise<Item[]> => {
      requireUsable(match);
      return readRows(csvRows(file, layout), match.places, (cells) => held(read(cells)));
    };
    switch (match.format) {
      case DECLARED_EDGES.format:
        return { input, format: 'declared_edges', records: await declared(readEdge) };
      case DECLARED_ALIASES.format:
        return {
          input,
          format: 'declared_aliases',
          ...aliasesAndRules(await declared((cells) => readAlias(cells, at))),
        };
    }
  }

  const outcome = await readExport(reader, input, content);
  if ('file' in outcome) return { input, format: 'export', file: outcome.file };
  if ('unknown' in outcome) return unusable(outcome.unknown);
  return { input, format: 'skipped', reason: `it is ${outcome.unused}, which this version does not use.` };
}
