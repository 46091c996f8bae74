/** The parts of an OpenLineage event that are read, as producers send them. Anything else is passed over. */
import { z } from 'zod';
import { isContainer, isDatasetName, MAX_NAME_LENGTH } from '@/lib/model/names';
import { timeText } from '@/lib/model/time';

const MAX_DATASETS = 10_000;
const MAX_COLUMNS = 20_000;
const MAX_SYMLINKS = 100;

export const RUN_EVENT_TYPES = ['START', 'RUNNING', 'COMPLETE', 'ABORT', 'FAIL', 'OTHER'] as const;

/** A namespace and a name must fit in one name of ours. */
const MAX_PART_LENGTH = 2_000;

const text = z.string().max(MAX_PART_LENGTH, { abort: true });
const name = text.trim().min(1, { abort: true });
const keyword = text.toUpperCase();

function list<Item extends z.ZodType>(item: Item, limit: number): z.ZodType<z.infer<Item>[]> {
  // The length comes first, so that an oversized list is refused without being read.
  const items = z.array(z.unknown()).max(limit).pipe(z.array<z.ZodType>(item));
  return items.nullish().transform((value) => (value ?? []) as z.infer<Item>[]);
}

const identifier = z.object({ namespace: name, name });

const inputField = z.object({
  // Airflow leaves these empty for a column whose table it could not tell.
  namespace: text.trim().nullish(),
  name: text.trim().nullish(),
  field: text.nullish(),
  /** In the `lineage` facet: DATASET or JOB. */
  type: z.unknown().optional(),
  transformations: list(
    z.object({
      type: keyword.nullish(),
      subtype: keyword.nullish(),
      masking: z.boolean().nullish(),
      description: z.unknown().optional(),
    }),
    MAX_COLUMNS,
  ),
});

const fewKeys = z.unknown().check(({ value, issues }) => {
  if (Object.keys(value instanceof Object ? value : {}).length > MAX_COLUMNS)
    issues.push({ code: 'too_big', origin: 'object', maximum: MAX_COLUMNS, inclusive: true, input: value });
});

const columnLineage = z.object({
  fields: fewKeys
    .pipe(
      z.record(
        text,
        z
          .object({ inputFields: list(inputField, MAX_COLUMNS), transformationType: keyword.nullish() })
          .nullable(),
      ),
    )
    .nullish(),
  dataset: list(inputField, MAX_COLUMNS),
});

const lineage = z.object({
  /** Absent is not the same as empty, which says that nothing feeds it. */
  inputs: list(inputField, MAX_COLUMNS).optional(),
  fields: fewKeys.pipe(z.record(text, z.object({ inputs: list(inputField, MAX_COLUMNS) }))).nullish(),
});
const lineageEntry = lineage.extend(inputField.pick({ namespace: true, name: true, type: true }).shape);

const processName = z
  .string()
  .max(MAX_NAME_LENGTH)
  .refine((name) => !isDatasetName(name) && !isContainer(name), 'not a process or consumer');

/** What the standard cannot say of an exported event. docs/openlineage.md describes it. */
const restatement = z.object({
  process: processName,
  label: z.string().max(MAX_NAME_LENGTH).optional(),
  reader: processName.optional(),
  defines: z.boolean().optional(),
  tables: list(identifier, MAX_DATASETS),
});

/** A producer may have a facet of its own by that name, which must not cost the event its other lineage. */
const unlessForeign = <Facet extends z.ZodType>(facet: Facet): z.ZodType<z.infer<Facet> | null | undefined> =>
  facet.nullish().catch(null);

const job = identifier.extend({
  facets: z
    .preprocess(
      (facets) => (facets instanceof Object && !Array.isArray(facets) ? facets : null),
      z
        .object({
          lineage: unlessForeign(z.object({ entries: list(lineageEntry, MAX_DATASETS) })),
          headwater_restatement: restatement.nullish(),
        })
        .nullable(),
    )
    .optional(),
});

const schemaField = z.object({
  name: text,
  type: z.string().nullish(),
  description: z.string().nullish(),
  /** Only whether there are any is read, so nesting costs nothing however deep it goes. */
  fields: z.array(z.unknown()).nullish(),
});

const assertion = z.object({
  assertion: text,
  success: z.boolean(),
  name: text.nullish(),
  column: text.nullish(),
  severity: keyword.nullish(),
});

/** A result that cannot be read is passed over, so that it does not cost the event its lineage. */
const dataQualityAssertions = z
  .object({ assertions: list(assertion.nullable().catch(null), MAX_COLUMNS) })
  .nullish()
  .catch(null);

const qualityFacets = z.object({ dataQualityAssertions }).nullish().catch(null);

const dataset = identifier.extend({
  // The specification has assertions among an input's own facets. Producers put them in all three.
  inputFacets: qualityFacets,
  outputFacets: qualityFacets,
  facets: z
    .object({
      schema: z.object({ fields: list(schemaField, MAX_COLUMNS) }).nullish(),
      symlinks: z
        .object({ identifiers: list(identifier.extend({ type: text.nullish() }), MAX_SYMLINKS) })
        .nullish(),
      lifecycleStateChange: z
        .object({ lifecycleStateChange: keyword.nullish(), previousIdentifier: identifier.nullish() })
        .nullish(),
      columnLineage: columnLineage.nullish(),
      lineage: unlessForeign(lineage),
      dataQualityAssertions,
    })
    .nullish(),
});

export const wireEvent = z.object({
  eventType: keyword.pipe(z.enum(RUN_EVENT_TYPES)).nullish(),
  eventTime: timeText,
  run: z.object({ runId: name }).nullish(),
  job: job.nullish(),
  inputs: list(dataset, MAX_DATASETS),
  outputs: list(dataset, MAX_DATASETS),
  dataset: dataset.nullish(),
});

export type WireEvent = z.infer<typeof wireEvent>;
export type WireDataset = z.infer<typeof dataset>;
export type WireColumnLineage = z.infer<typeof columnLineage>;
export type WireLineage = z.infer<typeof lineage>;
export type WireRestatement = z.infer<typeof restatement>;
export type WireInputField = z.infer<typeof inputField>;
