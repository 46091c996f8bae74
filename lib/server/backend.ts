import type { Check } from '@/lib/answers/shapes/check';
import type { Edge } from '@/lib/answers/shapes/edges';
import type { OperationName, OperationOutput } from '@/lib/answers/shapes/operations';
import type { ImportPreview } from '@/lib/answers/shapes/preview';
import type { OutputOf, QuestionName } from '@/lib/answers/shapes/questions';
import type { ImportOptions } from '@/lib/sync/import';
import type { ImportReport } from '@/lib/sync/import-report';
import type { SyncOptions, SyncReport } from '@/lib/sync/poll/sync';
import type { ExportFormat } from './exports/export-format';
import type { ExportName } from './exports/exports';

/** What a command needs done: by this process, or by a server. */
export interface Backend {
  /** The same for an agent: refused unless agents are on, and audited as one's. */
  forAgent(): Promise<Backend>;
  ask<Name extends QuestionName>(name: Name, input: object): Promise<OutputOf<Name>>;
  operate<Name extends OperationName>(name: Name, input: object): Promise<OperationOutput<Name>>;
  check(input: object): Promise<Check>;
  edges(input: object): AsyncIterable<Edge[]>;
  export(name: ExportName, input: object, format: ExportFormat): AsyncIterable<string>;
  import(paths: string[], options: ImportOptions): Promise<ImportReport>;
  preview(paths: string[], options: ImportOptions): Promise<ImportPreview>;
  sync(options: SyncOptions): Promise<SyncReport>;
}
