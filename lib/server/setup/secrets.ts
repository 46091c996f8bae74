import type { Environment } from '@/lib/store/databricks/settings';

const MASK = '[secret]';

/** How the name of a variable, header, field or parameter that holds a secret ends. */
const SECRET_NAME = String.raw`(?:token|secret|password|passphrase|credentials?|authorization|cookies?|verifier|assertion|(?:api|private|access)[_-]?key)`;
const SECRET_KEY = new RegExp(`${SECRET_NAME}$|^rawHeaders$|^HEADWATER_WEBHOOK`, 'i');
/** A value this short is no secret, and masking it would mangle ordinary words. */
const SHORTEST_SECRET = 6;
/** An error's code, such as `ECONNRESET` or `bad_input`, as opposed to the one that a sign-in hands over. */
const ERROR_CODE = /^(?:[A-Z][A-Z\d]*_[A-Z\d_]+|[A-Z]{1,20}|[a-z_]{1,30})$/;

/** Each keeps its first group and masks the rest. */
const SECRET_SHAPES = [
  /\b((?:cookie|authorization)\\?["']?\s*:\s*)[^\r\n]+/gi,
  /\b((?:Bearer|Basic) )[\w.~+/=-]{8,}/g,
  new RegExp(String.raw`(${SECRET_NAME}(?:\.\d+)?(?:=|\\?["']?: ?\\?["']))[^\s"'&;\\]+`, 'gi'),
  /\b((?:code|state|sig)=)[^\s"'&]+/g,
  /\b(code\\?["']?: ?\\?["'])(?![A-Z_]{1,40}\\?["']|[a-z_]{1,30}\\?["'])[^\s"'\\]+/g,
  /(:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g,
  /\b(hw_(?:tok|local)_|dapi(?=[\da-f]{8})|do[a-z]{2}(?=[\da-f]{32})|eyJ(?=[\w-]{8}))[\w.-]+/g,
];

/** The secrets among the settings, as they are and as a URL or JSON would spell them. The longest come first. */
export function secretsIn(env: Environment): string[] {
  return Object.entries(env)
    .flatMap(([name, value = '']) => (SECRET_KEY.test(name) ? value.trim() : []))
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
}

function maskedText(text: string, secrets: string[]): string {
  const withoutKnown = secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  return SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${MASK}`), withoutKnown);
}

/** For text that is printed outside the log. */
export function withoutSecrets(text: string, env: Environment): string {
  return maskedText(text, secretsIn(env));
}

export function masked(key: string, value: unknown, secrets: string[]): unknown {
  if (SECRET_KEY.test(key)) return MASK;
  // A request's body, as a list of bytes.
  if ((value as { type?: unknown } | null)?.type === 'Buffer') return MASK;
  if (typeof value !== 'string') return value;
  if (key === 'code' && !ERROR_CODE.test(value)) return MASK;
  return maskedText(value, secrets);
}
