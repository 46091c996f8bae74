/** Builds workbooks for tests. */
const escaped = (text: string): string => text.replace(/[&<>']/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const DATABRICKS = `class='databricks' server='host' schema='s' _.fcp.DatabricksCatalog.false...dbname='/sql/1.0/x' _.fcp.DatabricksCatalog.true...dbname='c'`;

export const table = (name: string, path = `[${name}]`): string =>
  `<relation connection='db' name='${name}' table='${path}' type='table'/>`;

export const customSql = (name: string, sql: string): string =>
  `<relation connection='db' name='${name}' type='text'>${escaped(sql)}</relation>`;

export const calculation = (name: string, formula: string, caption = name): string =>
  `<column name='[${name}]' caption='${caption}'><calculation class='tableau' formula='${escaped(formula)}'/></column>`;

/** `fields` are by name, each as `relation.column`. */
export function dataSource(
  relations: string,
  fields: Record<string, string>,
  more = '',
  connection = DATABRICKS,
): string {
  const records = Object.entries(fields).map(([name, origin]) => {
    const [relation, column] = origin.split('.');
    return `<metadata-record class='column'><remote-name>${column}</remote-name><local-name>[${name}]</local-name><parent-name>[${relation}]</parent-name></metadata-record>`;
  });
  return `<datasource name='ds' caption='Data' source-platform='win'><connection class='federated'>
    <named-connections><named-connection name='db'><connection ${connection}/></named-connection></named-connections>
    ${relations}<metadata-records>${records.join('\n')}</metadata-records></connection>${more}</datasource>`;
}

/** `shown` are such as `Sum:Sales`. */
export function sheet(name: string, shown: string[], view = ''): string {
  const instances = shown.map((each) => {
    const [how, field] = each.split(':');
    return { how, field, id: `[${how.toLowerCase()}:${field}:${how === 'None' ? 'nk' : 'qk'}]` };
  });
  const declared = instances.map(
    ({ how, field, id }) => `<column-instance column='[${field}]' derivation='${how}' name='${id}'/>`,
  );
  return `<worksheet name='${name}'><table><view><datasources><datasource name='ds'/></datasources>
    <datasource-dependencies datasource='ds'>${declared.join('')}</datasource-dependencies>${view}</view>
    <rows>(${instances.map(({ id }) => `[ds].${id}`).join(' / ')})</rows></table></worksheet>`;
}

export const workbook = (sources: string, sheets = '', more = ''): string =>
  `<?xml version='1.0' encoding='utf-8' ?>\n<workbook source-build='2024.1'><datasources>${sources}</datasources><worksheets>${sheets}</worksheets>${more}</workbook>`;
