/** Builds models and reports for tests. */
export const DATABRICKS = 'Databricks.Catalogs("host", "/sql/1.0/warehouses/x", [Catalog=null])';

/** The M that picks a table of Unity Catalog. */
export function catalogTable(name: string): string {
  const steps = name
    .split('.')
    .map((part, at) => `{[Name="${part}",Kind="${['Database', 'Schema', 'Table'][at]}"]}[Data]`);
  return DATABRICKS + steps.join('');
}

export interface TableSketch {
  /** M, or DAX after an equals sign. */
  source: string;
  mode?: string;
  /** By name: its source column, or DAX after an equals sign. */
  columns: Record<string, string>;
  measures?: Record<string, string>;
}

export function bim(tables: Record<string, TableSketch>, more: object = {}): string {
  const written = Object.entries(tables).map(([name, { source, mode, columns, measures = {} }]) => ({
    name,
    columns: Object.entries(columns).map(([name, from]) =>
      from.startsWith('=')
        ? { name, type: 'calculated', expression: from.slice(1) }
        : { name, sourceColumn: from },
    ),
    measures: Object.entries(measures).map(([name, expression]) => ({ name, expression })),
    partitions: [
      {
        name,
        mode,
        source: {
          type: source.startsWith('=') ? 'calculated' : 'm',
          expression: source.replace(/^=/, '').split('\n'),
        },
      },
    ],
  }));
  return JSON.stringify({ compatibilityLevel: 1600, model: { tables: written, ...more } }, null, 1);
}

export const fieldOf = (kind: 'Column' | 'Measure', Entity: string, Property: string): object => ({
  [kind]: { Expression: { SourceRef: { Entity } }, Property },
});

/** A report of one page, with a visual for each title. */
export function reportFiles(
  name: string,
  model: string,
  visuals: Record<string, object[]>,
): Record<string, string> {
  const files: Record<string, object> = {
    'definition.pbir': { datasetReference: { byPath: { path: `../${model}.SemanticModel` } } },
    'definition/report.json': {},
    'definition/pages/p/page.json': { displayName: 'Overview' },
  };
  for (const [title, fields] of Object.entries(visuals))
    files[`definition/pages/p/visuals/${title}/visual.json`] = {
      name: title,
      visual: {
        visualType: title === 'Slicer' ? 'slicer' : 'tableEx',
        query: { queryState: { Values: { projections: fields.map((field) => ({ field })) } } },
        visualContainerObjects: {
          title: [{ properties: { text: { expr: { Literal: { Value: `'${title}'` } } } } }],
        },
      },
    };
  return Object.fromEntries(
    Object.entries(files).map(([path, json]) => [`${name}.Report/${path}`, JSON.stringify(json)]),
  );
}
