/** A report's visuals, from PBIR's many files or from the one `report.json` that came before it. */
import { z } from 'zod';
import { checkedAs, parseBoundedJson } from '@/lib/model/json';
import type { View } from '@/lib/sources/bi/consumer';
import type { Field } from '@/lib/sources/bi/facts';
import { joined, passed, unknown, type Trail } from '@/lib/sources/bi/trail';

/** With a hierarchy, the name is that of one of its levels. */
export type FieldFinder = (table: string, name: string, hierarchy?: string) => Trail;

const FUNCTIONS = [
  'Sum',
  'Average',
  'Distinct count',
  'Min',
  'Max',
  'Count',
  'Median',
  'Deviation',
  'Variance',
];

/** The older format keeps JSON inside its texts. */
const embedded = z
  .string()
  .optional()
  .transform((text) => (text ? parseBoundedJson(text, 'a visual') : undefined));
const olderReport = z.object({
  filters: embedded,
  sections: z.array(
    z.object({
      displayName: z.string().default(''),
      filters: embedded,
      visualContainers: z.array(z.object({ config: embedded, filters: embedded })).default([]),
    }),
  ),
});

function at(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner instanceof Object ? Reflect.get(inner, key) : undefined), value);
}

export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const text = at(value, ...path);
  return typeof text === 'string' ? text : undefined;
}

const itemsOf = (value: unknown): unknown[] => (value instanceof Object ? Object.values(value) : []);

/** Every field that a part of a definition names. `From` gives tables short names for what lies beside it. */
function fieldsIn(part: unknown, find: FieldFinder): Field[] {
  const fields: Field[] = [];
  const open: [unknown, Map<unknown, string | undefined>][] = [[part, new Map()]];
  for (const [value, outer] of open) {
    const from = itemsOf(at(value, 'From'));
    const tables =
      from.length > 0 ? new Map(from.map((each) => [at(each, 'Name'), textAt(each, 'Entity')])) : outer;
    const hierarchy = at(value, 'Expression', 'Hierarchy');
    const source = at(hierarchy ?? value, 'Expression', 'SourceRef');
    const table = textAt(source, 'Entity') ?? tables.get(at(source, 'Source'));
    const name = textAt(value, 'Property') ?? textAt(value, 'Level');
    if (table !== undefined && name !== undefined) {
      const isOwn = at(source, 'Schema') !== undefined;
      const gap = `it uses ${name}, a measure of the report itself, which is not followed.`;
      fields.push({ name, trail: isOwn ? unknown(gap) : find(table, name, textAt(hierarchy, 'Hierarchy')) });
      continue;
    }
    // Selectors linger after their fields are gone, and do no harm.
    for (const [key, item] of Object.entries(Object(value)))
      if (item instanceof Object && key !== 'selector') open.push([item, tables]);
  }
  return fields;
}

const trailsIn = (part: unknown, find: FieldFinder): Trail[] =>
  fieldsIn(part, find).map(({ trail }) => trail);

interface Visual {
  id?: string;
  /** Its type and formatting. */
  body: unknown;
  title: unknown;
  shown: { field: unknown; label?: string }[];
  filters: unknown;
}

interface Page {
  name: string;
  filters: unknown;
  visuals: Visual[];
}

function metricOf({ field, label }: Visual['shown'][number], find: FieldFinder): Field[] {
  const fields = fieldsIn(field, find);
  if (fields.length === 0) return [];
  const how = FUNCTIONS.at(Number(at(field, 'Aggregation', 'Function') ?? FUNCTIONS.length));
  const passage = how === undefined ? 'copied' : /count/i.test(how) ? 'counted' : 'aggregated';
  const name = label ?? (how ? `${how} of ${fields[0].name}` : fields[0].name);
  return [
    {
      name,
      trail: passed(
        passage,
        fields.map(({ trail }) => trail),
      ),
    },
  ];
}

/** A filter that is only listed, with no condition, still fails without its field. */
function filtering(filters: unknown, find: FieldFinder): Trail {
  const isSet = (filter: unknown): boolean => at(filter, 'filter') !== undefined;
  return joined(
    itemsOf(filters).map((each) => passed(isSet(each) ? 'filter' : 'idle', trailsIn(each, find))),
  );
}

function viewsOf(pages: Page[], filters: unknown, find: FieldFinder): View[] {
  const everywhere = filtering(filters, find);
  return pages.flatMap((page) => {
    const typeOf = ({ body }: Visual): string => textAt(body, 'visualType') ?? 'visual';
    const isSlicer = (visual: Visual): boolean => /slicer/i.test(typeOf(visual));
    const sliced = page.visuals.filter(isSlicer).flatMap(({ shown }) => trailsIn(shown, find));
    const shared = joined([everywhere, filtering(page.filters, find), passed('filter', sliced)]);
    return page.visuals.flatMap((visual, place): View[] => {
      const named = trailsIn(visual.body, find);
      if (named.length === 0) return [];
      const literal = textAt(visual.title, 0, 'properties', 'text', 'expr', 'Literal', 'Value');
      const metrics = isSlicer(visual) ? [] : visual.shown.flatMap((each) => metricOf(each, find));
      const title = literal?.slice(1, -1).replaceAll("''", "'").trim() || page.name;
      const keys = visual.shown.filter(({ field }) => !at(field, 'Aggregation') && !at(field, 'Measure'));
      const own = [
        filtering(visual.filters, find),
        passed('group', trailsIn(keys, find)),
        passed('idle', named),
      ];
      const rows = joined([shared, ...own]);
      return [
        { id: visual.id ?? String(place), title, page: page.name, type: typeOf(visual), metrics, rows },
      ];
    });
  });
}

function olderViews(report: unknown, find: FieldFinder): View[] {
  const { filters, sections } = checkedAs(olderReport, report, 'it is no valid Power BI report');
  const pages = sections.map(({ displayName, filters, visualContainers }): Page => ({
    name: displayName,
    filters,
    visuals: visualContainers.map(({ config, filters }) => {
      const body = at(config, 'singleVisual');
      const From = at(body, 'prototypeQuery', 'From');
      const shown = itemsOf(at(body, 'prototypeQuery', 'Select')).map((field) => ({
        field: { From, ...Object(field) },
        label: textAt(body, 'columnProperties', textAt(field, 'Name') ?? '', 'displayName'),
      }));
      return { id: textAt(config, 'name'), body, title: at(body, 'vcObjects', 'title'), shown, filters };
    }),
  }));
  return viewsOf(pages, filters, find);
}

/** `files` are by their paths inside the report's folder. Undefined if they do not define its pages. */
export function reportViews(files: Map<string, unknown>, find: FieldFinder): View[] | undefined {
  if (!files.has('definition/report.json'))
    return files.has('report.json') ? olderViews(files.get('report.json'), find) : undefined;
  const pages = new Map<string, Page>();
  for (const [path, json] of files) {
    const folder = /^definition\/pages\/([^/]+)\/visuals\/[^/]+\/visual\.json$/.exec(path)?.[1];
    if (folder === undefined) continue;
    const own = files.get(`definition/pages/${folder}/page.json`);
    const page = pages.get(folder) ?? {
      name: textAt(own, 'displayName') ?? folder,
      filters: at(own, 'filterConfig', 'filters'),
      visuals: [],
    };
    const body = at(json, 'visual');
    const shown = itemsOf(at(body, 'query', 'queryState'))
      .flatMap((role) => itemsOf(at(role, 'projections')))
      .map((projection) => ({ field: at(projection, 'field'), label: textAt(projection, 'displayName') }));
    const [title, filters] = [
      at(body, 'visualContainerObjects', 'title'),
      at(json, 'filterConfig', 'filters'),
    ];
    page.visuals.push({ id: textAt(json, 'name'), body, title, shown, filters });
    pages.set(folder, page);
  }
  return viewsOf(
    [...pages.values()],
    at(files.get('definition/report.json'), 'filterConfig', 'filters'),
    find,
  );
}
