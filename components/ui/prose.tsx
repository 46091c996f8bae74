import type { ReactNode } from 'react';

/** A Markdown code span: splitting on it leaves text, fence, code, text... */
const CODE_SPAN = /(?<!`)(`+)(?!`) ?(.+?) ?(?<!`)\1(?!`)/s;

/** A sentence from the server, with the names that it puts in backticks set as code. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split(CODE_SPAN).map((part, index) => {
    if (index % 3 === 0) return part;
    if (index % 3 === 1) return null;
    return (
      <code key={index} className="rounded bg-hover px-1 py-px font-mono text-[0.9em] wrap-anywhere text-ink">
        {part}
      </code>
    );
  });
}
