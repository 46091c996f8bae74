/** Cuts an event that was refused down to the fields of wire-format.ts, so that it can be kept for a later release. */
import { datasetWithoutSecrets, jobWithoutSecrets, type Identifier } from './naming';

/** `true` keeps a plain value, and a function keeps what it returns. `*` stands for any key. */
type Outline = true | ((value: unknown) => unknown) | { [key: string]: Outline };

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A value of the wrong type stays of the wrong type, and loses its content. */
function cut(value: unknown, outline: Outline, isItem = false): unknown {
  if (Array.isArray(value))
    return isItem || outline === true ? [] : value.map((item) => cut(item, outline, true));
  if (typeof outline === 'function') return outline(value);
  if (outline === true) return isRecord(value) ? {} : value;
  if (!isRecord(value)) return value === null ? null : '';
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => {
      const own = Object.hasOwn(outline, key) && key !== '*' ? outline[key] : outline['*'];
      return own && inner !== undefined ? [[key, cut(inner, own)]] : [];
    }),
  );
}

const plain = (...keys: string[]): Record<string, Outline> =>
  Object.fromEntries(keys.map((key) => [key, true]));

function named(clean: (identifier: Identifier) => Identifier, more: Record<string, Outline> = {}): Outline {
  return (value) => {
    const kept = cut(value, { ...plain('namespace', 'name'), ...more });
    if (!isRecord(kept)) return kept;
    const textOf = (key: string): string => (typeof kept[key] === 'string' ? kept[key] : '');
    const cleaned = clean({ namespace: textOf('namespace'), name: textOf('name') });
    for (const key of ['namespace', 'name'] as const) if (textOf(key)) kept[key] = cleaned[key];
    return kept;
  };
}

const INPUT_FIELD = named(datasetWithoutSecrets, {
  ...plain('field', 'type'),
  transformations: plain('type', 'subtype', 'masking'),
});

const LINEAGE = { inputs: INPUT_FIELD, fields: { '*': { inputs: INPUT_FIELD } } };

const QUALITY = {
  dataQualityAssertions: { assertions: plain('assertion', 'success', 'name', 'column', 'severity') },
};

const DATASET = named(datasetWithoutSecrets, {
  inputFacets: QUALITY,
  outputFacets: QUALITY,
  facets: {
    ...QUALITY,
    schema: { fields: { ...plain('name', 'type', 'description'), fields: {} } },
    symlinks: { identifiers: named(datasetWithoutSecrets, plain('type')) },
    lifecycleStateChange: { lifecycleStateChange: true, previousIdentifier: named(datasetWithoutSecrets) },
    columnLineage: {
      fields: { '*': { inputFields: INPUT_FIELD, transformationType: true } },
      dataset: INPUT_FIELD,
    },
    lineage: LINEAGE,
  },
});

const EVENT: Outline = {
  ...plain('eventType', 'eventTime'),
  run: plain('runId'),
  job: named(jobWithoutSecrets, {
    facets: {
      lineage: { entries: named(datasetWithoutSecrets, { type: true, ...LINEAGE }) },
      headwater_restatement: {
        ...plain('process', 'label', 'reader', 'defines'),
        tables: named(datasetWithoutSecrets),
      },
    },
  }),
  inputs: DATASET,
  outputs: DATASET,
  dataset: DATASET,
};

export const scrubbed = (event: unknown): unknown => cut(event, EVENT, true);
