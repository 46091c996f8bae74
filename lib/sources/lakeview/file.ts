/** A dashboard in a file: a `.lvdash.json`, or the API's response. */
import path from 'node:path';
import { Problem } from '@/lib/model/errors';
import { shortHash } from '@/lib/model/hash';
import { dashboardName, FILE_WORKSPACE } from '@/lib/model/names';
import { jsonRecords } from '@/lib/sources/files/json';
import { textOf, type TextFile } from '@/lib/sources/files/text';
import { checked, definitionOf, envelope, parseDefinition, type Definition } from './format';
import { plainText } from './metric-names';

const ENDING = /(?:\.lvdash)?(?:\.json)?(?:\.gz)?$/i;
const MARKS = /"(?:serialized_dashboard|queryLines|datasetName|asset_name)"\s*:/;

export interface DashboardFile {
  name: string;
  label: string;
  /** It says which dashboard of a workspace it is. */
  isLive: boolean;
  definition: Definition;
}

/** Whether a file's name or its first characters are a dashboard's. */
export function isDashboard(fileName: string, start: string): boolean {
  if (/\.lvdash\.json(?:\.gz)?$/i.test(fileName)) return true;
  const firstKey = /^\s*\{\s*"(\w+)"\s*:/.exec(start)?.[1];
  if (firstKey === undefined || /"(?:eventTime|event_time)"\s*:/.test(start)) return false;
  return MARKS.test(start) || (firstKey === 'datasets' && /"pages"\s*:\s*\[/.test(start));
}

/** `identity` is the path that the file is known by. */
export async function readDashboardFile(identity: string, file: TextFile): Promise<DashboardFile> {
  const values: unknown[] = [];
  for await (const { value } of jsonRecords(textOf(file))) if (values.push(value) > 1) break;
  if (values.length !== 1)
    throw new Problem(
      'bad_input',
      values.length === 0 ? 'it is empty.' : 'a file may hold only one dashboard.',
    );
  const said = checked(envelope, values[0]);
  const serialized = said.serialized_dashboard;
  const { workspace_id: workspace, dashboard_id: id } = said;
  const stem = plainText(path.basename(identity).replace(ENDING, ''));
  const slug = stem.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-|-$/g, '') || 'dashboard';
  const digest = shortHash(identity, 10);
  const isLive = workspace !== undefined && id !== undefined;
  return {
    name: isLive ? dashboardName(workspace, id) : dashboardName(FILE_WORKSPACE, `${slug}-${digest}`),
    label: plainText(said.display_name) || stem,
    isLive,
    definition: serialized === undefined ? definitionOf(values[0]) : parseDefinition(serialized),
  };
}
