/** Which files are Power BI's, which belong together, and what each model is called. */
import path from 'node:path';
import { Problem } from '@/lib/model/errors';
import { jsonRecords } from '@/lib/sources/files/json';
import { decoded, isProseOrCode, MAX_RECORD, textOf } from '@/lib/sources/files/text';
import { zipEntries } from '@/lib/sources/files/zip';
import type { SourceFile } from '@/lib/sources/source';

export type FileKind = 'tmdl' | 'bim' | 'template' | 'report' | 'pbix';

const TEMPLATE_MODEL = 'DataModelSchema';
const REPORT_FILE = /^(.*\.Report)\/((?:definition\.pbir|.*\.json))$/is;
const PROJECT_FOLDER = /\.(?:SemanticModel|Dataset|Report)$/i;
const TMDL_FOLDERS = /(?:\/definition)?(?:\/(?:tables|roles|cultures|perspectives))?$/i;
const TMDL_START = /^(?:\/\/\/.*\r?\n){0,100}table [^\r\n]+\r?\n\s+(?:lineageTag:|column |measure )/;
/** What tools call a model that nobody named. */
const NO_NAME = /^(?:|model|semanticmodel|database|unknown|[\da-f]{8}-[\da-f-]{27})$/i;

const pathOf = ({ input }: SourceFile): string => input.identity.replaceAll('\\', '/');
const fileNameOf = (file: SourceFile): string => path.posix.basename(pathOf(file)).replace(/\.gz$/i, '');

export function kindOf(file: SourceFile): FileKind | undefined {
  const { entries, start } = file;
  const name = fileNameOf(file);
  if (entries?.includes(TEMPLATE_MODEL)) return 'template';
  if (/\.pbix$/i.test(name) || entries?.includes('DataModel')) return 'pbix';
  if (entries) return /\.pbit$/i.test(name) ? 'template' : undefined;
  if (REPORT_FILE.test(pathOf(file))) return 'report';
  if (/\.tmdl$/i.test(name)) return 'tmdl';
  if (/\.bim$/i.test(name) && !/^\s*[^\s{]/.test(start)) return 'bim';
  if (isProseOrCode(name)) return undefined;
  if (TMDL_START.test(start)) return 'tmdl';
  const isModel =
    /^\s*\{[^{[]*"compatibilityLevel"\s*:/.test(start.slice(0, 4096)) && /"model"\s*:\s*\{/.test(start);
  return isModel ? 'bim' : undefined;
}

/** The folder of its report or TMDL model, or else the file itself. */
export function placeOf(file: SourceFile): string {
  const [kind, own] = [kindOf(file), pathOf(file)];
  if (kind === 'report') return REPORT_FILE.exec(own)?.[1] ?? own;
  return kind === 'tmdl' ? path.posix.dirname(own).replace(TMDL_FOLDERS, '') : own;
}

export const pathInReport = (file: SourceFile): string => REPORT_FILE.exec(pathOf(file))?.[2] ?? '';

/** The folder that a report's `byPath` would lead to. */
export const folderOf = (file: SourceFile): string =>
  kindOf(file) === 'tmdl' ? placeOf(file) : path.posix.dirname(pathOf(file));

export const projectName = (folder: string): string =>
  path.posix.basename(folder).replace(PROJECT_FOLDER, '');

export function modelName(file: SourceFile, stated = ''): string {
  const folder = folderOf(file);
  const stem = kindOf(file) === 'tmdl' ? '' : path.posix.parse(fileNameOf(file)).name;
  const names = PROJECT_FOLDER.test(folder) ? [] : [stated, stem];
  return names.find((name) => !NO_NAME.test(name)) ?? projectName(folder);
}

export async function wholeText({ file }: SourceFile): Promise<string> {
  let text = '';
  for await (const piece of textOf(file))
    if ((text += piece).length > MAX_RECORD)
      throw new Problem('too_large', `it has over ${MAX_RECORD} characters.`);
  return text;
}

async function oneValue(text: AsyncIterable<string>): Promise<unknown> {
  const values: unknown[] = [];
  for await (const { value } of jsonRecords(text)) if (values.push(value) > 1) break;
  if (values.length !== 1)
    throw new Error(values.length === 0 ? 'it is empty.' : 'it holds more than one JSON value.');
  return values[0];
}

export async function jsonOf(file: SourceFile): Promise<unknown> {
  if (!file.entries) return oneValue(textOf(file.file));
  for await (const { name, bytes } of zipEntries(file.file.path))
    if (name === TEMPLATE_MODEL) return oneValue(decoded(bytes(), 'utf-16le'));
  throw new Error('the template holds no model.');
}
