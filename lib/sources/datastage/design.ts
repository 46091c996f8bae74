/** The one model of a job, sequence, shared container or parameter set: stages, links and columns. */
import { foldCase } from '@/lib/model/names';
import { valuesOf, type DsRecord, type Fields } from './records';
import { isEncrypted, isSecretName, parametersInSecrets } from './secrets';

export interface Column {
  name: string;
  expression?: string;
  /** As `link.column`. They count only where there is no expression. */
  sources: string[];
  /** On a reference link: what it must equal for a row to match. */
  lookup?: string;
  isKey: boolean;
  isGroup: boolean;
}

/** Fields and properties by `settingKey`. */
export type Settings = Map<string, string>;

export interface Link {
  name: string;
  from: Stage;
  to: Stage;
  role: 'stream' | 'reference' | 'reject';
  columns: Column[];
  /** Those of the stage at each end that concern this link. */
  atSource: Settings;
  atTarget: Settings;
  /** Runtime column propagation: it may carry columns that it does not list. */
  propagates: boolean;
  sortKeys: string[];
}

export interface Stage {
  id: string;
  name: string;
  type: string;
  settings: Settings;
  /** A Transformer's stage and loop variables. */
  variables: Column[];
  /** What it gives the parameters of the job or container that it runs. */
  arguments: Map<string, string>;
  inputs: Link[];
  outputs: Link[];
  /** It has a link whose other end is missing. */
  isTorn: boolean;
}

export interface Parameter {
  /** A secret has none. */
  value?: string;
  isSecret: boolean;
  isSet: boolean;
}

export interface Design {
  parameters: Map<string, Parameter>;
  /** The parameters that its stages take a password or key from, also as `Set.Name`. */
  secrets: Set<string>;
  stages: Stage[];
  /** Of a shared container: the stage that stands for its edge. */
  view?: string;
}

/** The edge of a container, seen from inside. */
export const VIEW = 'CContainerView';
export const CONTAINER = 'CContainerStage';

/** They do something even without a link. */
const RUNNERS = new Set<string | undefined>([CONTAINER, 'CJSJobActivity']);
const ROLES = new Map<string | undefined, Link['role']>([
  ['2', 'reference'],
  ['3', 'reject'],
]);
/** Defaults that say where the value will come from. */
export const NO_DEFAULT = /^(?:\$PROJDEF|\$ENV|\$UNSET|\(As pre-defined\)|)$/;

/** The forms of export and the versions of a stage spell one setting in several ways. */
export function settingKey(name: string): string {
  return name.toLowerCase().replace(/[\W_]/g, '');
}

function subrecords({ collections }: DsRecord, ...names: string[]): Fields[] {
  return names.flatMap((name) => collections.get(name) ?? []);
}

function settingsOf(record: DsRecord): Settings {
  const settings: Settings = new Map();
  const add = (value = '', name = ''): void => {
    // A connector's properties may only point into its XML.
    if (value.trim() !== '' && !value.startsWith('/Connection/')) settings.set(settingKey(name), value);
  };
  record.fields.forEach(add);
  for (const property of subrecords(record, 'Properties')) add(property.get('Value'), property.get('Name'));
  return settings;
}

function columnOf(fields: Fields): Column {
  return {
    name: fields.get('Name') ?? '',
    expression: (fields.get('Derivation') ?? fields.get('Expression'))?.trim() || undefined,
    sources: fields.get('SourceColumn')?.split(';').filter(Boolean) ?? [],
    lookup: fields.get('KeyExpression')?.trim() || undefined,
    isKey: Number(fields.get('KeyPosition')) > 0,
    isGroup: fields.get('Group') === '1',
  };
}

function stageOf(record: DsRecord): Stage {
  const { fields } = record;
  const [id = '', kind = ''] = [fields.get('Identifier'), fields.get('OLEType')];
  const given = subrecords(record, 'ParameterValues', 'ParamValues').map((each): [string, string] => [
    each.get('Name') ?? '',
    each.get('Value') ?? each.get('Description') ?? each.get('DisplayValue') ?? '',
  ]);
  return {
    id,
    name: fields.get('Name') ?? id,
    type: [VIEW, CONTAINER, 'CTransformerStage'].includes(kind) ? kind : (fields.get('StageType') ?? kind),
    settings: settingsOf(record),
    variables: subrecords(record, 'StageVars', 'LoopVars').map(columnOf),
    arguments: new Map(given),
    inputs: [],
    outputs: [],
    isTorn: false,
  };
}

function linkOf(from: Stage, output: DsRecord, to: Stage, input: DsRecord): Link {
  const bag = [input, output].flatMap((pin) => subrecords(pin, 'MetaBag'));
  const meta = (name: string): string => bag.find((each) => each.get('Name') === name)?.get('Value') ?? '';
  return {
    name: output.fields.get('Name') ?? '',
    from,
    to,
    role: ROLES.get(input.fields.get('LinkType')) ?? 'stream',
    columns: subrecords(output, 'Columns')
      .map(columnOf)
      .filter(({ name }) => name !== ''),
    atSource: settingsOf(output),
    atTarget: settingsOf(input),
    propagates: meta('RTColumnProp') === '1',
    sortKeys: Array.from(meta('Sort').matchAll(/-key '?([^\s']+)/g), ([, key]) => key),
  };
}

interface Pin {
  stage: Stage;
  record: DsRecord;
  isOutput: boolean;
  link?: Link;
}

function stagesOf(records: DsRecord[]): Stage[] {
  const byId = new Map(records.map((record) => [record.fields.get('Identifier'), record]));
  const stages: Stage[] = [];
  const pins = new Map<string, Pin>();
  for (const owner of records) {
    const lists = ['InputPins', 'OutputPins'].map(
      (list) => owner.fields.get(list)?.split('|').filter(Boolean) ?? [],
    );
    if (lists.flat().length === 0 && !RUNNERS.has(owner.fields.get('OLEType'))) continue;
    const stage = stageOf(owner);
    stages.push(stage);
    lists.forEach((ids, side) => {
      for (const id of ids) {
        const record = byId.get(id);
        // What enters a container leaves its edge, whichever list the pin is in.
        const isOutput =
          stage.type === VIEW ? !!record?.fields.get('OLEType')?.includes('Output') : side === 1;
        if (record && !pins.has(id)) pins.set(id, { stage, record, isOutput });
        else stage.isTorn = true;
      }
    });
  }

  // Version 7 names only the stage at the other end.
  const byName = new Map<string, Pin>();
  for (const pin of pins.values())
    if (!pin.isOutput) byName.set(`${pin.stage.id}|${pin.record.fields.get('Name')}`, pin);
  for (const output of pins.values()) {
    const { fields } = output.record;
    const [stage, pin] = fields.get('Partner')?.split('|') ?? [];
    const input = pins.get(pin) ?? byName.get(`${stage}|${fields.get('Name')}`);
    if (output.isOutput && input && !input.isOutput && !input.link)
      output.link = input.link = linkOf(output.stage, output.record, input.stage, input.record);
  }
  for (const { stage, isOutput, link } of pins.values()) {
    if (link) (isOutput ? stage.outputs : stage.inputs).push(link);
    else stage.isTorn = true;
  }
  return stages;
}

function parameterOf(fields: Fields): [string, Parameter] {
  const [name = '', type, value = ''] = ['Name', 'ParamType', 'Default'].map((key) => fields.get(key));
  const isSet = type === '13';
  const isSecret = type === '1' || isEncrypted(value) || isSecretName(name);
  return [name, { value: isSecret || NO_DEFAULT.test(value) ? undefined : value, isSecret, isSet }];
}

export function designOf(records: DsRecord[]): Design {
  const root = records.find(({ fields }) => fields.get('Identifier') === 'ROOT') ?? records.at(0);
  const stages = stagesOf(records);
  const settings = stages.flatMap((stage) => [
    stage.settings,
    ...stage.inputs.flatMap(({ atSource, atTarget }) => [atSource, atTarget]),
  ]);
  return {
    parameters: new Map(root ? subrecords(root, 'Parameters').map(parameterOf) : []),
    secrets: new Set(settings.flatMap(parametersInSecrets)),
    stages,
    view: root?.fields.get('View'),
  };
}

/** The first of these settings that has a value. */
export function settingOf(settings: Settings, ...keys: string[]): string | undefined {
  return keys.flatMap((key) => valuesOf(settings.get(key))).at(0);
}

export function sameName(first: string, second: string): boolean {
  return first === second || foldCase(first) === foldCase(second);
}
