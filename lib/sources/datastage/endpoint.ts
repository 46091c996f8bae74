/** What a stage at the edge of a job reads or writes through one link: files, a table, or SQL. */
import { readXml } from '@/lib/sources/files/xml';
import { databaseOf, fileAt, partsOf, tableIn, uriOf, type Database, type Setting } from './connections';
import { settingKey, settingOf, type Settings, type Stage } from './design';
import type { Parameters } from './parameters';
import { characterOf, valuesOf } from './records';

export interface Endpoint {
  /** None where its settings name none, or SQL does. */
  datasets: string[];
  database?: Database;
  /** A setting as it is written. */
  written: Setting;
}

export const TABLE_SETTINGS = ['tablename', 'tablenames', 'table', 'businessobject'];

const FILE_STAGE =
  /^(?:Px(?:SequentialFile|DataSet|FileSet|LookupFileSet|CFF)|C(?:SeqFile|HashedFile)Stage|FileConnector.*)$/i;
const FILE_SETTINGS = ['file', 'filepattern', 'dataset', 'fileset', 'table', 'filename', 'filepath'];
/** What a connector remembers of its dialogs, and its tables for errors. */
const ASIDE = /^(?:Tables|Columns|Parameters|Java|Logging|Session|TableAction|PublicDataSourceLocator)$/;

/** Of two elements of one name, the outer counts. */
async function connectorSettings(xml: string | undefined): Promise<Settings> {
  const settings: Settings = new Map();
  const elements = xml ? [await readXml([xml], (name) => ASIDE.test(name))] : [];
  for (const { name, text, children } of elements) {
    const key = settingKey(name);
    const value = text.replace(/\\\(([9AD])\)/g, (_, code: string) => characterOf(code)).trim();
    if (value !== '' && !settings.has(key)) settings.set(key, value);
    for (const child of children) elements.push(child);
  }
  return settings;
}

/** Whether data rests in it, so that what it gives is not made from what it takes. */
export function isEndpoint({ type }: Stage): boolean {
  const nothing = (): undefined => undefined;
  return (
    FILE_STAGE.test(type) || uriOf(type, nothing) !== undefined || databaseOf(type, nothing) !== undefined
  );
}

/** Undefined if a connector's XML is damaged. */
export async function endpointOf(
  stage: Stage,
  own: Settings,
  parameters: Parameters,
  project: string,
): Promise<Endpoint | undefined> {
  const connectors = await Promise.all(
    [stage.settings, own].map((each) => connectorSettings(each.get('xmlproperties'))),
  ).catch(() => undefined);
  if (!connectors) return undefined;
  const settings = new Map([stage.settings, own, ...connectors].flatMap((each) => [...each]));
  const written: Setting = (...keys) => settingOf(settings, ...keys);
  const setting: Setting = (...keys) => {
    const text = written(...keys);
    return text && parameters.fill(text);
  };

  if (FILE_STAGE.test(stage.type)) {
    const folder = setting('directory');
    const paths =
      FILE_SETTINGS.map((key) => valuesOf(settings.get(key))).find((each) => each.length > 0) ?? [];
    const files = paths.map((path) =>
      fileAt(project, [folder ?? [], parameters.fill(path)].flat().join('/')),
    );
    return { datasets: files.flatMap((file) => file ?? []), written };
  }
  const database = databaseOf(stage.type, setting);
  const table = setting(...TABLE_SETTINGS);
  const dataset = database ? table && tableIn(database, partsOf(table)) : uriOf(stage.type, setting);
  return { datasets: dataset ? [dataset] : [], database, written };
}
