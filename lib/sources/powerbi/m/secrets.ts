/** A formula that calls out, or that names a secret, may hold one in any of its texts. */
const MAY_HOLD_SECRET =
  /\b(?:Web|OData|Odbc|OleDb|AdoDotNet)\.|https?:\/\/|passw|pwd|secret|token|credential|authorization|api[ _-]?key|bearer/i;

export function withoutSecretTexts(formula: string): string {
  if (!MAY_HOLD_SECRET.test(formula)) return formula;
  return formula.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)|#?(?:"[^"]*")+/g, (token) =>
    token.startsWith('#') ? token : token.startsWith('"') ? '"***"' : '',
  );
}
