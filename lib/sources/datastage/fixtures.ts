/** For tests: jobs in the other two forms of export, and what is read of a file as short lines. */
import type { Derivation } from '@/lib/model/derivation';
import type { Facts } from '@/lib/model/facts';
import {
  block,
  parametersOf,
  recordText,
  connector,
  escaped,
  sketchRecords,
  type JobSketch,
  type Sketch,
  type StageSketch,
} from './write-dsx';

type Plain = Sketch['fields'];

export const TRANSFORMER: StageSketch = { type: 'CTransformerStage' };

export function oracle(usage: Plain | string): StageSketch {
  return connector(
    'OracleConnectorPX',
    { Server: 'ORCL' },
    typeof usage === 'string' ? { TableName: usage } : usage,
  );
}

/** Such as `A.X > B.Y copied`, `A.X > B filter` and `A > B table`, without the usual server. */
export function edgesOf({ writes }: Pick<Facts, 'writes'>): string[] {
  const end = (dataset: string | null, column: string | null): string =>
    [dataset?.replace('oracle://ORCL/', ''), column].filter(Boolean).join('.');
  return writes
    .flatMap(({ flows }) => flows.filter(({ source }) => source))
    .map(
      (flow) =>
        `${end(flow.source, flow.sourceColumn)} > ${end(flow.target, flow.targetColumn)} ${flow.transform ?? flow.kind}`,
    )
    .sort();
}

export function derivationsOf({ writes }: Pick<Facts, 'writes'>): Derivation[] {
  return writes.flatMap(({ flows }) =>
    flows.flatMap(({ derivation }) => (derivation ? JSON.parse(derivation) : [])),
  );
}

function inXml(text = ''): string {
  return escaped(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function element(name: string, attributes: Plain, ...children: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value ? ` ${key}="${inXml(value)}"` : '',
  );
  return `<${name}${written.join('')}>${children.join('\n')}</${name}>`;
}

export function xmlExport(project: string, job: JobSketch): string {
  const properties = (fields: Plain): string[] =>
    Object.entries(fields).flatMap(([Name, value]) =>
      value ? element('Property', { Name }, inXml(value)) : [],
    );
  const records = sketchRecords(job).map(({ fields: { Identifier, OLEType, ...fields }, collections = {} }) =>
    element(
      'Record',
      { Identifier, Type: OLEType?.slice(1) },
      ...properties(fields),
      ...Object.entries(collections).map(([Name, list]) =>
        element('Collection', { Name }, ...list.map((each) => element('SubRecord', {}, ...properties(each)))),
      ),
    ),
  );
  const parts = [
    element('Header', { ToolInstanceID: project }),
    element('Job', { Identifier: job.name }, ...records),
  ];
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('DSExport', {}, ...parts)}`;
}

/** The `.pjb` of an `.isx`. Every other link has its columns packed. */
export function xmiJob(project: string, job: JobSketch): string {
  const records = new Map(sketchRecords(job).map((record) => [record.fields.Identifier, record]));
  const values = (list: Plain[] = [], usage?: string): string[] =>
    list.map(({ Name, Value }) =>
      element('has_ParameterVal', { parameterName: Name, valueExpression: Value, usage }),
    );
  const variables = (list: Plain[] = []): string[] =>
    list.map(({ Name, Derivation, Expression, KeyExpression }) =>
      element(
        'contains_FlowVariable',
        { name: Name },
        element('hasValue_Derivation', { expression: Derivation ?? Expression }),
        element('hasLookup_Derivation', { expression: KeyExpression }),
      ),
    );
  const pins = (name: string, ids?: string): string[] =>
    (ids?.split('|') ?? []).map((id) => {
      const { Partner, LinkType } = records.get(id)?.fields ?? {};
      return element(name, { 'xmi:id': id, internalID: id, partner: Partner, linkType: LinkType });
    });
  let links = 0;
  const objects = [...records.values()].flatMap(({ fields, collections = {} }) => {
    const { Identifier, Name: name, OLEType, InputPins: inputPins, OutputPins: outputPins } = fields;
    if (fields.StageType) {
      const kinds = { stageType: fields.StageType, stageTypeClassName: OLEType?.slice(1) };
      const inside = [...pins('has_InputPin', inputPins), ...pins('has_OutputPin', outputPins)];
      const more = [...values(collections.Properties), ...variables(collections.StageVars)];
      return element(
        'contains_JobObject',
        { name, internalID: Identifier, inputPins, outputPins, ...kinds },
        ...inside,
        ...more,
      );
    }
    if (!collections.Columns) return [];
    const input = fields.Partner?.split('|')[1];
    const isPacked = links++ % 2 === 1;
    const pack = (of: (column: Plain) => string | undefined): string | undefined =>
      isPacked ? `␝${collections.Columns.map(of).join('␝')}␝` : undefined;
    return element(
      'contains_JobObject',
      {
        'xsi:type': 'ds:DSLinkSDO',
        name,
        from_OutputPin: Identifier,
        to_InputPin: input,
        dSFlowVarNames: pack(({ Name }) => Name),
        dSFlowVarProps: pack(
          ({ Derivation = '', KeyExpression = '' }) => `␞>e=${Derivation}␞<e=${KeyExpression}␞`,
        ),
      },
      ...values(collections.Properties, 'Out'),
      ...values(records.get(input)?.collections?.Properties, 'In'),
      ...variables(isPacked ? [] : collections.Columns),
      element('has_FilterConstraint', { filterExpression: fields.Constraint }),
    );
  });
  const parameters = (records.get('ROOT')?.collections?.Parameters ?? []).map(({ Name, Default }) =>
    element('has_ParameterDef', { name: Name, defaultValue: Default }),
  );
  const root = element(
    'ds:DSJobDefSDO',
    { name: job.name, dSNameSpace: `HOST:${project}` },
    ...parameters,
    ...objects,
  );
  return `<?xml version="1.1" encoding="UTF-8"?>\n${root.replaceAll('␝', '&#x1D;').replaceAll('␞', '&#x1E;')}`;
}

/** A property that repeats. An entry may be followed by its options, as `['AMOUNT', { sum: 'TOTAL' }]`. */
export function list(name: string, ...entries: (string | [string, Plain])[]): string {
  const items = entries.map((entry) => {
    const [value, options] = typeof entry === 'string' ? [entry, {}] : entry;
    const deeper = Object.entries(options).map(([key, each]) => `\x01\x03\x03${key}\x02${each}\x020`);
    return `\x01\x03${name}\x02${value}\x020${deeper.join('')}`;
  });
  return `\x02\x020${items.join('')}`;
}

export function dsxParameterSet(name: string, parameters: JobSketch['parameters']): string {
  const fields = { Identifier: name, OLEType: 'CParameterSet' };
  return block(
    'DSPARAMETERSETS',
    {},
    '',
    recordText({ fields, collections: { Parameters: parametersOf(parameters) } }),
  );
}
