/** Code keeps its literals, but for those that open a door. */
const SECRET_NAME = String.raw`(?:passw(?:or)?d|pwd|secret|token|credentials?|(?:access|account|api|private|secret)[ _.-]?key(?:_?id)?|\bsig(?:nature)?)`;
const quoted = (mark: string): string => String.raw`${mark}[^${mark}\\]*(?:\\.[^${mark}\\]*)*${mark}`;
const QUOTED = `(?:${quoted("'")}|${quoted('"')})`;
const STRING = `r?${QUOTED}+`;
const BRACKETED = String.raw`\((?:[^()'"]|${QUOTED})*\)`;
/** With brackets one deep. */
const ARGUMENT = `(?:[^(),'"]|${QUOTED}|${BRACKETED}){1,200}`;
const MAX_SECRET = 4096;

/** Each keeps its first group, and loses the rest. */
type Place = [pattern: RegExp, replacement: string];

/** scheme://user:password@host */
const IN_AUTHORITY: Place = [
  new RegExp(String.raw`(://[^\s/:'"\x60]{0,256}:)(?!\d{1,5}/)[^\s'"\x60]{1,256}@`, 'g'),
  '$1***@',
];
/** ?password=…, ;AccountKey=…, and Bearer … */
const IN_PARAMETER: Place = [
  new RegExp(String.raw`([?&;][\w.-]{0,64}?${SECRET_NAME}=|['"]Bearer )[^\s&;'"\x60]{1,${MAX_SECRET}}`, 'gi'),
  '$1***',
];
const PLACES: Place[] = [
  // A storage clause reaches a derivation only inside a subquery.
  [
    new RegExp(String.raw`\b((?:WITH|OPTIONS)\s*)\((?:[^()'"]|${QUOTED}|${BRACKETED})*\)`, 'gis'),
    "$1('***')",
  ],
  IN_AUTHORITY,
  // awsSecretKey => '…', and map('password', '…')
  [new RegExp(String.raw`(${SECRET_NAME}(?:\x60?\s*=>|['"]\s*,)\s*)${STRING}`, 'gis'), "$1'***'"],
  IN_PARAMETER,
  [
    new RegExp(
      String.raw`((?:aes_|pgp_sym_|try_|\b)(?:en|de)crypt\s*\(${ARGUMENT},\s*(?:\w+\(\s*|x)?)${STRING}`,
      'gis',
    ),
    "$1'***'",
  ],
  [new RegExp(String.raw`(cryptByPassPhrase\s*\(\s*N?)${STRING}`, 'gis'), "$1'***'"],
];

const SECRET_SETTING = new RegExp(`${SECRET_NAME}$`, 'i');

export function namesSecret(setting: string): boolean {
  return SECRET_SETTING.test(setting);
}

const blanked = (text: string, places: Place[]): string =>
  places.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), text);

/** A connection string or signed URL that is pasted as a name would be shown to every viewer, and kept for good. */
export function requireNoSecret(name: string): void {
  const shown = name.includes('://') ? blanked(name, [IN_AUTHORITY, IN_PARAMETER]) : name;
  if (shown !== name) throw new Error(`${shown} holds a password or key. Give the name without it.`);
}

export function withoutSecrets(text: string): string {
  if (!/['"\x60:]/.test(text)) return text;
  return blanked(text, PLACES);
}

/** As JSON. An expression without an alias is its column's name too, so no field is spared. */
export function storable(value: unknown): string {
  const plain = JSON.stringify(value);
  // Most code has no quote or colon inside any field.
  if (!/['\x60]|\\"|[^"]:/.test(plain)) return plain;
  return JSON.stringify(value, (_, field: unknown) =>
    typeof field === 'string' ? withoutSecrets(field) : field,
  );
}
