/** The names that an expression reads. BASIC, parallel derivations and a Filter's clauses need no more grammar. */

export interface Mention {
  name: string;
  /** It stands between an `If` and its `Then`. */
  steers: boolean;
}

const TOKEN = /'[^']*'|"[^"]*"|#[\w.$]+#|[@\d][\w.]*|([\p{L}_$][\p{L}\p{N}_$#.]*)(\s*\()?/gu;
const ONE_NAME = /^[\p{L}_$][\p{L}\p{N}_$#.]*$/u;

export function isOneName(expression: string): boolean {
  return ONE_NAME.test(expression);
}

export function mentionsIn(expression: string): Mention[] {
  if (isOneName(expression)) return [{ name: expression, steers: false }];
  const mentions: Mention[] = [];
  let conditions = 0;
  for (const [, name, call] of expression.matchAll(TOKEN)) {
    const word = name?.toLowerCase();
    if (word === 'if') conditions++;
    else if (word === 'then') conditions--;
    else if (name && !call) mentions.push({ name, steers: conditions > 0 });
  }
  return mentions;
}
