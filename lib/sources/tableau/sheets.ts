/** What a worksheet shows, and what it filters and sorts by. */
import type { View } from '@/lib/sources/bi/consumer';
import type { Field } from '@/lib/sources/bi/facts';
import { joined, ofRows, passed, unknown, type Trail } from '@/lib/sources/bi/trail';
import type { XmlElement } from '@/lib/sources/files/xml';
import type { DataSource } from './data-source';
import { anywhereIn, below, namesIn, partsOf } from './document';

const AS_IT_IS = /^(?:None|User|InOut)$/;
const COUNTS = /^Count/;
const AGGREGATES = /^(?:Sum|Avg|Min|Max|Median|Attribute|Stdev|Var|Percentile)/;
const MEASURE_NAMES = ':Measure Names';
const MEASURE_VALUES = 'Multiple Values';

export function sheetView(sheet: XmlElement, sources: Map<string, DataSource>): View {
  const title = sheet.attributes.name ?? '';
  const [table] = below(sheet, 'table');
  const dependencies = below(table, 'view', 'datasource-dependencies');
  const declared = (name: string): { parts: string[]; element: XmlElement }[] =>
    dependencies.flatMap((own) =>
      below(own, name).map((element) => {
        return { parts: [own.attributes.datasource ?? '', ...partsOf(element.attributes.name)], element };
      }),
    );
  const instances = new Map(declared('column-instance').map((each) => [each.parts.join('\0'), each]));

  function fieldOf([source, ...name]: string[]): Field[] {
    if (
      source === 'Parameters' ||
      name.length === 0 ||
      name[0] === MEASURE_NAMES ||
      name[0] === MEASURE_VALUES
    )
      return [];
    if (name[0].endsWith('(generated)')) return [];
    const instance = instances.get([source, ...name].join('\0'))?.element.attributes;
    const field = sources.get(source)?.field(instance?.column ? partsOf(instance.column) : name, 'it');
    if (!field)
      return [
        { name: name.join('.'), trail: unknown('it uses a data source that the workbook does not have.') },
      ];
    const how = instance?.derivation ?? 'None';
    if (AS_IT_IS.test(how)) return [field];
    const passage = COUNTS.test(how) ? 'counted' : AGGREGATES.test(how) ? 'aggregated' : 'transformed';
    return [{ ...field, name: `${how.toUpperCase()}(${field.name})`, trail: passed(passage, [field.trail]) }];
  }
  const trailsOf = (names: string[][]): Trail[] => names.flatMap(fieldOf).map(({ trail }) => trail);

  const panes = below(table, 'panes', 'pane');
  const shelved = [
    ...['rows', 'cols'].flatMap((shelf) => below(table, shelf)).map(({ text }) => text),
    ...below(table, 'pages', 'column').map(({ text }) => text),
    ...panes
      .flatMap((pane) => below(pane, 'encodings').flatMap(({ children }) => children))
      .map(({ attributes }) => attributes.column),
  ].flatMap((text) => namesIn(text));
  const filters = below(table, 'view', 'filter');
  const picksMeasures = ({ attributes }: XmlElement): boolean =>
    partsOf(attributes.column)[1] === MEASURE_NAMES;
  const picked = filters
    .filter(picksMeasures)
    .flatMap((filter) => anywhereIn(filter, 'groupfilter'))
    .flatMap(({ attributes }) => namesIn(attributes.member));
  const quantities = [...instances.values()].filter(
    ({ element }) => element.attributes.type === 'quantitative',
  );
  const measures = picked.length > 0 ? picked : quantities.map(({ parts }) => parts);
  const shown = [...shelved, ...(shelved.some(([, name]) => name === MEASURE_VALUES) ? measures : [])];

  const filtered = filters.flatMap((filter) => {
    const source = sources.get(partsOf(filter.attributes.column)[0]);
    return source && !picksMeasures(filter) ? source.tested(filter, 'a filter') : [];
  });
  const sliced = below(table, 'view', 'slices', 'column').flatMap(({ text }) => namesIn(text));
  const sorted = below(table, 'view')
    .flatMap(({ children }) => children.filter(({ name }) => name.endsWith('sort')))
    .flatMap(({ attributes }) => [...namesIn(attributes.column), ...namesIn(attributes.using)]);
  const dimensions = shown.filter((parts) => /:[no]k(?::\d+)?$/.test(parts.at(-1) ?? ''));
  const read = below(table, 'view', 'datasources', 'datasource').flatMap(({ attributes: { name = '' } }) =>
    name === 'Parameters' ? [] : (sources.get(name) ?? []),
  );
  return {
    id: title,
    title,
    page: '',
    type: 'sheet',
    metrics: [...new Map(shown.flatMap(fieldOf).map((field) => [field.name, field])).values()],
    rows: joined([
      ...read.map(({ dataset }) => ofRows(dataset)),
      passed('filter', [...filtered, ...trailsOf(sliced)]),
      passed('group', trailsOf(dimensions)),
      passed('sort', trailsOf(sorted)),
      passed('idle', trailsOf([...instances.values()].map(({ parts }) => parts))),
    ]),
  };
}
