/** Writes jobs as DataStage exports them, for the demo, the tests and the benchmark. */
import { MARKER } from './dsx-sections';

type Plain = Record<string, string | undefined>;

export interface Sketch {
  fields: Plain;
  collections?: Record<string, Plain[]>;
}

export interface StageSketch {
  type: string;
  properties?: Plain;
  fields?: Plain;
  /** Stage variables, by name. */
  variables?: Plain;
  /** What it gives the job or container that it runs. */
  arguments?: Plain;
}

export interface LinkSketch {
  from: string;
  to: string;
  /** Each is `NAME` or `NAME = derivation`, or all its fields. */
  columns?: (string | Plain)[];
  role?: 'reference' | 'reject';
  /** Fields of the pin at its start, such as `Constraint`, and at its end. */
  output?: Plain;
  input?: Plain;
  /** Properties of the stage at its start and at its end, such as a file's name. */
  reads?: Plain;
  writes?: Plain;
  meta?: Plain;
}

export interface JobSketch {
  name: string;
  modified?: string;
  /** Each is its default, or all its fields. */
  parameters?: Record<string, string | Plain>;
  stages: Record<string, StageSketch>;
  links: Record<string, LinkSketch>;
  /** What each column has beside its name, as its type. */
  columnFields?: Plain;
  rootFields?: Plain;
}

const OWN_KINDS = /^C(?:\w+Stage|ContainerView|JS\w+)$/;
const LINK_TYPES = { stream: '1', reference: '2', reject: '3' };

function pairs(values: Plain = {}, key = 'Value'): Plain[] {
  return Object.entries(values).map(([Name, value]) => ({ Name, [key]: value }));
}

/** As `connector('OracleConnectorPX', { Server: 'ORCL' }, { TableName: 'SALES.ORDERS' })`. */
export function connector(type: string, connection: Plain, usage: Plain): StageSketch {
  const elements = (values: Plain): string =>
    Object.entries(values)
      .map(([name, value]) => `<${name} modified='1' type='string'><![CDATA[${value}]]></${name}>`)
      .join('');
  const body = `<Connection>${elements(connection)}</Connection><Usage>${elements(usage)}</Usage>`;
  const XMLProperties = `<?xml version='1.0' encoding='UTF-16'?><Properties version='1.1'>${body}</Properties>`;
  return { type, properties: { XMLProperties } };
}

export function parametersOf(parameters: JobSketch['parameters'] = {}): Plain[] {
  return Object.entries(parameters).map(([Name, each]) => ({
    Name,
    ...(typeof each === 'string' ? { Default: each } : each),
  }));
}

export function sketchRecords(job: JobSketch): Sketch[] {
  const names = Object.keys(job.stages);
  const ids = new Map(
    names.map((name, place) => [name, job.stages[name].type === 'CContainerView' ? name : `V0S${place}`]),
  );
  const pinsOf = new Map(names.map((name) => [name, { from: [] as string[], to: [] as string[] }]));
  const pins = Object.entries(job.links).flatMap(([Name, link], place): Sketch[] => {
    const [output, input] = [
      `${ids.get(link.from)}P${2 * place + 1}`,
      `${ids.get(link.to)}P${2 * place + 2}`,
    ];
    pinsOf.get(link.from)?.from.push(output);
    pinsOf.get(link.to)?.to.push(input);
    const Columns = (link.columns ?? []).map((column) => {
      const [name, Derivation] = typeof column === 'string' ? column.split(/ = (.*)/s) : [];
      return { ...(typeof column === 'string' ? { Name: name, Derivation } : column), ...job.columnFields };
    });
    const LinkType = LINK_TYPES[link.role ?? 'stream'];
    return [
      {
        fields: {
          Identifier: output,
          OLEType: 'CCustomOutput',
          Name,
          Partner: `${ids.get(link.to)}|${input}`,
          ...link.output,
        },
        collections: { Properties: pairs(link.reads), Columns },
      },
      {
        fields: {
          Identifier: input,
          OLEType: 'CCustomInput',
          Name,
          Partner: `${ids.get(link.from)}|${output}`,
          LinkType,
          ...link.input,
        },
        collections: { Properties: pairs(link.writes), MetaBag: pairs(link.meta) },
      },
    ];
  });
  const stages = Object.entries(job.stages).map(([Name, stage]): Sketch => ({
    fields: {
      Identifier: ids.get(Name),
      OLEType: OWN_KINDS.test(stage.type) ? stage.type : 'CCustomStage',
      Name,
      InputPins: pinsOf.get(Name)?.to.join('|') || undefined,
      OutputPins: pinsOf.get(Name)?.from.join('|') || undefined,
      StageType: stage.type,
      ...stage.fields,
    },
    collections: {
      Properties: pairs(stage.properties),
      StageVars: pairs(stage.variables, 'Expression'),
      ParameterValues: pairs(stage.arguments, 'Description'),
    },
  }));
  const root = { Identifier: 'ROOT', OLEType: 'CJobDefn', Name: job.name, ...job.rootFields };
  return [{ fields: root, collections: { Parameters: parametersOf(job.parameters) } }, ...stages, ...pins];
}

export function escaped(value: string): string {
  return value.replace(/["\\]|\p{Cc}/gu, (mark) =>
    '"\\'.includes(mark) ? `\\${mark}` : `\\(${mark.charCodeAt(0).toString(16).toUpperCase()})`,
  );
}

export function block(type: string, fields: Plain, indent: string, inner = ''): string {
  const lines = Object.entries(fields).map(([key, value]) => {
    if (value === undefined) return '';
    const text = value.includes('\n')
      ? `${MARKER}\r\n${value.replaceAll('\n', '\r\n')}\r\n${MARKER}`
      : `"${escaped(value)}"`;
    return `${indent}   ${key} ${text}\r\n`;
  });
  return `${indent}BEGIN ${type}\r\n${lines.join('')}${inner}${indent}END ${type}\r\n`;
}

export function recordText({ fields, collections = {} }: Sketch): string {
  const inner = Object.entries(collections)
    .filter(([, subrecords]) => subrecords.length > 0)
    .map(
      ([name, subrecords]) =>
        `      ${name} "C${name}"\r\n${subrecords.map((each) => block('DSSUBRECORD', each, '      ')).join('')}`,
    );
  return block('DSRECORD', fields, '   ', inner.join(''));
}

/** A file is a header and then any of the sections below. */
export function dsxHeader(project: string, CharacterSet = 'UTF-8'): string {
  return block(
    'HEADER',
    { CharacterSet, ExportingTool: 'IBM InfoSphere DataStage Export', ToolInstanceID: project },
    '',
  );
}

export function dsxJob(job: JobSketch, section: 'DSJOB' | 'DSSHAREDCONTAINER' = 'DSJOB'): string {
  const fields = {
    Identifier: job.name,
    DateModified: job.modified ?? '2026-01-01',
    TimeModified: '09.00.00',
  };
  return block(section, fields, '', sketchRecords(job).map(recordText).join(''));
}
