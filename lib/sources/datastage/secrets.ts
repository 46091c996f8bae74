/** Exports hold passwords in connections, in parameters' defaults and in code. None may leave this folder. */
import { withoutSecrets } from '@/lib/sources/sql/secrets';

const SECRET_NAME =
  /passw|passphrase|pwd|psw|secret|token|credential|(?:access|account|api|private|sas)[_.-]?key|(?:pass|pw)(?![a-z])/i;
const ENCRYPTED = /\{iisenc\}[\w+/=]*/gi;
const LITERAL = /'[^']*'|"[^"]*"/g;
const ELEMENT = /<(\w+)[^<>]*>(?:<!\[CDATA\[)?([^<]*)/g;
/** All up to the last `@` before any `;name=`, as in `user/password@server`. */
const LOGIN = /^(?:(?![;?&][\w ]+=).)*@/s;

export const PLACEHOLDER = /#(\$?[\p{L}_][\p{L}\p{N}_.$]*)#/gu;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);
export const isEncrypted = (value: string): boolean => value.search(ENCRYPTED) >= 0;

/** Whatever its name and type, a parameter that fills a password is one. */
export function parametersInSecrets(settings: Map<string, string>): string[] {
  const elements = Array.from(settings.get('xmlproperties')?.matchAll(ELEMENT) ?? [], (match) =>
    match.slice(1),
  );
  return [...settings, ...elements].flatMap(([name, value]) =>
    value.includes('#') && isSecretName(name)
      ? Array.from(value.matchAll(PLACEHOLDER), (match) => match[1])
      : [],
  );
}

export function withoutLiterals(code: string, quotes = `'"`): string {
  return code.replace(LITERAL, (literal) => (quotes.includes(literal[0]) ? "'***'" : literal));
}

export function withoutLogin(address: string): string {
  return address.replace(LOGIN, '');
}

export function scrubbed(text: string): string {
  return withoutSecrets(text.replace(ENCRYPTED, '***'));
}

/** Code keeps its literals, unless it or what it computes is named for a secret. */
export function shownCode(name: string, code: string): string {
  if (!/['"{]/.test(code)) return code;
  return scrubbed(isSecretName(name) || isSecretName(code) ? withoutLiterals(code) : code);
}
