/** Reads what `headwater check` sends: the SQL, dbt's projects, and the acknowledgements. */
import { existsSync } from 'node:fs';
import {
  acknowledgement,
  MAX_CHECKED_CHARACTERS,
  MAX_CHECKED_FILES,
  type Acknowledgement,
  type CheckInput,
} from '@/lib/answers/shapes/check';
import { Problem } from '@/lib/model/errors';
import { formatCount } from '@/lib/model/wording';
import { artifactIn } from '@/lib/sources/dbt/artifacts';
import { readBundles } from '@/lib/sources/dbt/bundles';
import { isSql, sqlTextOf } from '@/lib/sources/files/sql';
import { readHead, textOf } from '@/lib/sources/files/text';
import { inFile, listFiles } from '@/lib/sources/files/walk';
import type { SourceFile } from '@/lib/sources/source';

export const ACKNOWLEDGED_FILE = 'headwater-acknowledged.yaml';
/** With the SQL files, it fits one request. */
const MAX_PROJECT_BYTES = 20 * 2 ** 20;
const MAX_ACKNOWLEDGED_CHARACTERS = 2_000_000;

function tooMuch(most: number, what: string): Problem {
  return new Problem(
    'too_large',
    `One check takes ${formatCount(most)} ${what} at most. Name only the changed files.`,
  );
}

async function projectsIn(artifacts: SourceFile[]): Promise<CheckInput['projects']> {
  const { bundles, strays } = await readBundles(artifacts);
  const stray = strays.find(({ named }) => named);
  if (stray) throw new Problem('bad_input', `${stray.path}: give the manifest.json of its project too.`);
  const projects = bundles.map(({ manifest: { input, name, adapter, nodes } }) => {
    return { path: input.path, name, adapter, nodes };
  });
  if (Buffer.byteLength(JSON.stringify(projects)) <= MAX_PROJECT_BYTES) return projects;
  throw new Problem(
    'too_large',
    'One check takes 20 MB of dbt models at most. Compile only those that changed: dbt compile --select state:modified+',
  );
}

export async function readCheckedFiles(paths: string[]): Promise<Pick<CheckInput, 'files' | 'projects'>> {
  const files: CheckInput['files'] = [];
  const artifacts: SourceFile[] = [];
  let characters = 0;
  for (const input of await listFiles(paths, '')) {
    const { path, realPath, named } = input;
    const text = await inFile(path, async () => {
      const head = await readHead(realPath);
      if (artifactIn(head)) return void artifacts.push({ ...head, input });
      if (isSql(path, head.start)) return sqlTextOf(head);
      if (named) throw new Error('this is not SQL or a dbt manifest, so it cannot be checked.');
    });
    if (text === undefined) continue;
    if (files.push({ path, text }) > MAX_CHECKED_FILES) throw tooMuch(MAX_CHECKED_FILES, 'files');
    if ((characters += text.length) > MAX_CHECKED_CHARACTERS)
      throw tooMuch(MAX_CHECKED_CHARACTERS, 'characters');
  }
  const projects = await projectsIn(artifacts);
  if (files.length + projects.length > 0) return { files, projects };
  throw new Problem('bad_input', `There is no SQL in ${paths.join(', ')}, and no dbt manifest.`);
}

async function entriesIn(text: string): Promise<Acknowledgement[]> {
  const { isSeq, LineCounter, parseDocument } = await import('yaml');
  const lineCounter = new LineCounter();
  // Every value is text, so that a reason or a type is never taken for a date, a number or null.
  const document = parseDocument(text, { lineCounter, schema: 'failsafe', prettyErrors: false });
  const at = (offset = 0, cause: string): Error =>
    new Error(`line ${lineCounter.linePos(offset).line}: ${cause}`);
  const [fault] = document.errors;
  if (fault) throw at(fault.pos[0], fault.message);
  const list = document.contents;
  if (!list || document.toJS() === '') return [];
  if (!isSeq(list)) throw at(list.range[0], 'this must be a list, with each entry starting "- name:".');
  return document.toJS().map((fields: { dependants?: string }, place: number) => {
    const entry = acknowledgement.safeParse(
      fields?.dependants === undefined ? fields : { ...fields, dependants: Number(fields.dependants) },
      { error: (issue) => (issue.input === undefined ? 'is required' : undefined) },
    );
    if (entry.success) return entry.data;
    const causes = entry.error.issues.map(({ path, message }) => [...path, message].join(': '));
    throw at(list.items[place].range[0], causes.join('; '));
  });
}

/** The usual file need not exist, but one that is named must. */
export async function readAcknowledgements(named: string | undefined): Promise<Acknowledgement[]> {
  if (named === undefined && !existsSync(ACKNOWLEDGED_FILE)) return [];
  const path = named ?? ACKNOWLEDGED_FILE;
  return inFile(path, async () => {
    let text = '';
    for await (const piece of textOf((await readHead(path)).file)) {
      if ((text += piece).length > MAX_ACKNOWLEDGED_CHARACTERS)
        throw new Problem('too_large', 'this is longer than 2 million characters. Remove the stale entries.');
    }
    return entriesIn(text);
  });
}
