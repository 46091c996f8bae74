/** One spelling of a server or a storage location, so that the systems which name it meet. */
import { nodeSpelling } from '@/lib/model/names';
import { datasetPath } from '@/lib/sql-lineage/resolve/paths';

const PORTS = new Map([
  ['mssql', '1433'],
  ['mysql', '3306'],
  ['postgres', '5432'],
  ['redshift', '5439'],
]);
const AZURE = /^(?:https?|azure):\/\/([^./]+)\.(?:dfs|blob)\.(core\.[^/]+)\/([^/]+)(.*)$/is;
const AZURE_BLOB = /^wasbs?(:\/\/[^/.]+)\.blob\./i;

/** As OpenLineage has it: a host with its port, or Snowflake's account. */
export function serverAddress(system: string, host: string, port?: string): string {
  const bare = host.trim().toLowerCase();
  if (system === 'snowflake')
    return bare.replace(/^https:\/\/|(?:\.privatelink)?\.snowflakecomputing\.\w+(?::\d+)?\/?$/g, '');
  const known = port || PORTS.get(system);
  return known === undefined || /:\d+$/.test(bare) ? bare : `${bare}:${known}`;
}

/** As Unity Catalog spells a location, and without credentials. */
export function storageName(url: string): string {
  const spelled = datasetPath(url.trim())
    .replace(AZURE, 'abfss://$3@$1.dfs.$2$4')
    .replace(AZURE_BLOB, 'abfss$1.dfs.')
    .replace(/^gcs:/i, 'gs:')
    .replace(/^s3(?:gov|china):/i, 's3:');
  return nodeSpelling(spelled);
}
