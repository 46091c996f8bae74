/**
 * Evidence as files. Each says of when it speaks and what it covers, and its last line holds the SHA-256 of all the
 * lines before. Those hold nothing of when or where it was made, so the same time and facts give the same hash.
 */
import { createHash } from 'node:crypto';
import type { Dossier } from '@/lib/answers/personal/evidence/dossier';
import { sqlComment } from '@/lib/answers/personal/evidence/tag-statement';
import type { Gap } from '@/lib/answers/shapes/common';
import type { EvidenceHead } from '@/lib/answers/shapes/personal-evidence';
import { EVIDENCE } from '@/lib/model/personal';
import { asMarkdown, cellOf } from './markdown';
import { asCsv, asJsonArray, type Cells, type Table } from './tabular';

async function* sealed(
  pieces: Iterable<string> | AsyncIterable<string>,
  lastLine: (sha256: string) => string,
): AsyncIterable<string> {
  const hash = createHash('sha256');
  for await (const piece of pieces) {
    hash.update(piece);
    yield piece;
  }
  yield lastLine(hash.digest('hex'));
}

function gapLine({ message, examples = [] }: Gap): string {
  const named = examples.map(({ source, target }) => [source, target].filter(Boolean).join(' -> '));
  return `gap: ${message}${named.length > 0 ? ` Such as: ${named.join('; ')}` : ''}`;
}

/** What a file says of itself, a line each. */
export function aboutLines(head: EvidenceHead): string[] {
  const starts = EVIDENCE.map(
    (kind) => `${kind} ${head.coverage[kind] ? `from ${head.coverage[kind]}` : 'none'}`,
  );
  return [
    `title: ${head.title}`,
    `summary: ${head.summary}`,
    `rows: ${head.listed} of ${head.total}`,
    `at: ${head.at}`,
    `coverage: ${starts.join(', ')}`,
    `view: ${head.restricted ? 'restricted to what the reader may see, so it may be incomplete' : 'unrestricted'}`,
    ...head.method.map((text) => `method: ${text}`),
    ...head.gaps.map(gapLine),
  ];
}

export function sealedJson({ head: { data, ...head }, pages }: Dossier<object>): AsyncIterable<string> {
  async function* body(): AsyncIterable<string> {
    yield `${JSON.stringify(head).slice(0, -1)},"rows":`;
    yield* asJsonArray({ pages });
  }
  // The store's version and age are not facts about the time asked about.
  return sealed(body(), (sha256) => `,${JSON.stringify({ data, sha256 }).slice(1)}\n`);
}

/** One rectangular table. What it says of itself is in the column `about`, which is empty in the rows of data. */
export function sealedCsv(head: EvidenceHead, { columns, pages }: Table): AsyncIterable<string> {
  async function* rows(): AsyncIterable<Cells[]> {
    yield aboutLines(head).map((about) => ({ about }));
    yield* pages;
  }
  const table = { columns: ['about', ...columns], pages: rows() };
  return sealed(asCsv(table), (sha256) => `sha256: ${sha256}${','.repeat(columns.length)}\n`);
}

export function sealedMarkdown(head: EvidenceHead, table: Table): AsyncIterable<string> {
  async function* body(): AsyncIterable<string> {
    yield `${aboutLines(head)
      .map((line) => `- ${cellOf(line)}\n`)
      .join('')}\n`;
    yield* asMarkdown(table);
    yield '\n';
  }
  return sealed(body(), (sha256) => `sha256: ${sha256}\n`);
}

export function sealedSql(head: EvidenceHead, statements: Iterable<string>): AsyncIterable<string> {
  function* body(): Iterable<string> {
    yield `${aboutLines(head).map(sqlComment).join('')}\n`;
    yield* statements;
  }
  return sealed(body(), (sha256) => sqlComment(`sha256: ${sha256}`));
}
