/**
 * The reader takes a dot in a table's name for a separator, a slash for a path and a dollar for a variable. In
 * another system's names they are letters, so they pass through it as characters of Unicode's private area.
 */
const MARKS = './:${`';
const FIRST = 0xe000;

/** Stands for a part that a name leaves out, and keeps a word from meaning what it does in Databricks. */
export const BLANK = '\ue010';
/** Starts the part that holds an Oracle database link. */
export const LINK = '\ue011';
/** The table whose columns are the values that a job binds. */
export const BOUND = '\ue012';

export function disguised(name: string): string {
  return name.replace(/[./:${`]/g, (mark) => String.fromCharCode(FIRST + MARKS.indexOf(mark)));
}

export function revealed(text: string): string {
  return text
    .replace(/(?<![^\s.])\ue010\.|[\ue010-\ue012]/g, '')
    .replace(/[\ue000-\ue005]/g, (mark) => MARKS[mark.charCodeAt(0) - FIRST]);
}
