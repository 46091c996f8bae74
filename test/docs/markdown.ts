/** The repository's Markdown files, as the manual's tests read them. */
import { readdirSync, readFileSync } from 'node:fs';
import { marked, type MarkedToken } from 'marked';

const pagesIn = (folder: string): string[] => readdirSync(folder).filter((name) => name.endsWith('.md'));

export const PAGES = [...pagesIn('.'), ...pagesIn('docs').map((name) => `docs/${name}`)];

/** In the order of the text, nested ones included. */
export function tokensOf(page: string): MarkedToken[] {
  const tokens: MarkedToken[] = [];
  void marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type !== 'space') tokens.push(token as MarkedToken);
  });
  return tokens;
}

export interface Block {
  language?: string;
  text: string;
  /** From `<!-- file: NAME -->` above it. */
  file?: string;
  /** From `<!-- not run: REASON -->` above it. */
  notRun?: string;
  /** The `text` block right after it. */
  output?: string;
}

export function blocksOf(page: string): Block[] {
  return tokensOf(page).flatMap((token, at, tokens) => {
    if (token.type !== 'code') return [];
    const [above, below] = [tokens[at - 1], tokens[at + 1]];
    const mark = (name: string) => new RegExp(`^\\s*<!-- ${name}: (.+) -->`).exec(above?.raw ?? '')?.[1];
    const output = below?.type === 'code' && below.lang === 'text' ? below.text : undefined;
    return { language: token.lang, text: token.text, file: mark('file'), notRun: mark('not run'), output };
  });
}
