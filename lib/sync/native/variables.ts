/** Turns the `:name` markers of statements into the variables of a script. */
import { z } from 'zod';
import { FLAGS, SURVEYS } from '@/lib/sync/fold-steps';

/** In Databricks SQL, which reads backslashes. */
export const literal = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

export const arrayOf = (texts: string[]): string => `array(${texts.map(literal).join(', ')})`;

const MARKER = /'(?:[^'\\]|\\.)*'|`[^`]*`|::|(?<![\w:]):([a-z_]\w*)/gs;

/** Replaces each marker for which `valueOf` gives an expression. Quoted text is left as it is. */
export function bind(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(MARKER, (token, name?: string) => (name && valueOf(name)) || token);
}

const ofType = (type: string, names: string): [string, string][] =>
  names.split(' ').map((name) => [name, type]);

const TYPES = new Map([
  ...ofType('BIGINT', 'started_at deadline now version committed_at newest_stored looked_at last_pass'),
  ...ofType(
    'BIGINT',
    'expires_at free_at wait_until end_time slice_from slice_to slice_length listing_started',
  ),
  ...ofType('BIGINT DEFAULT 0', 'all_rows all_new_edges trusted_after'),
  ...ofType('INT', 'listed at_once'),
  ...ofType('TIMESTAMP', 'listed_at'),
  ...ofType('STRING', 'holder lease_holder metastore complete chunk'),
  ...ofType("STRING DEFAULT ''", 'failures'),
  ...ofType('BOOLEAN DEFAULT true', 'live'),
  ...ofType('BOOLEAN DEFAULT false', 'early clean lacks_home is_pruned is_behind is_listing is_long is_wide'),
  ...ofType('BOOLEAN', Object.keys(FLAGS).join(' ')),
  ...ofType('ARRAY<STRING>', 'metastores catalogs held partial'),
  ['statuses', 'MAP<STRING, STRUCT<state STRING, checked_at BIGINT, read_until BIGINT>>'],
  [
    'notes',
    'ARRAY<STRUCT<source STRING, state STRING, message STRING, checked_at BIGINT, read_until BIGINT>> DEFAULT array()',
  ],
  [
    'due',
    'ARRAY<STRUCT<feed STRING, stage STRING, source STRING, period BIGINT, row_count BIGINT, digest BIGINT>>',
  ],
  ...Object.values(SURVEYS).flatMap(({ shape }) =>
    Object.entries(shape).flatMap(([name, field]) =>
      ofType(field instanceof z.ZodString ? 'STRING' : 'BIGINT', name),
    ),
  ),
]);

/** Each table and feed has its own of these. */
const TYPES_BY_PREFIX: Record<string, string> = {
  can: 'BOOLEAN DEFAULT false',
  has: 'BOOLEAN DEFAULT false',
  start: 'BIGINT',
};

/**
 * Spark 4.1 does not leave the scope of a block that ends a branch. Its handlers would then catch later errors, and
 * end the script as if it had succeeded. So each such block is followed by a statement.
 */
const LAST_BLOCK = /^\s*END;(?=\s*(?:END IF|END WHILE|ELSE))/gm;

/** A compound statement that declares the markers of `body`. A column wins over a variable, hence the prefix. */
export function compound(body: string, constants: Record<string, string> = {}): string {
  const declarations = new Map<string, string>();
  const text = bind(body.replace(LAST_BLOCK, '$&\nSELECT 1;'), (name) => {
    const type =
      name in constants
        ? `STRING DEFAULT ${literal(constants[name])}`
        : (TYPES.get(name) ?? TYPES_BY_PREFIX[name.split('_')[0]]);
    if (!type) throw new Error(`The job has no variable for :${name}`);
    declarations.set(name, `DECLARE job_${name} ${type};`);
    return `job_${name}`;
  });
  return ['BEGIN', ...declarations.values(), text, 'END', ''].join('\n');
}
