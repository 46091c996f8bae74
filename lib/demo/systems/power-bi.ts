const FROM_DATABRICKS = `let
    Source = Databricks.Catalogs("analytics.example.com", "/sql/1.0/warehouses/reporting", null),
    Catalog = Source{[Name = "billing", Kind = "Database"]}[Data],
    Schema = Catalog{[Name = "gold", Kind = "Schema"]}[Data],
    Revenue = Schema{[Name = "reseller_revenue", Kind = "Table"]}[Data],
    Renamed = Table.RenameColumns(Revenue, {{"revenue_usd", "Revenue"}, {"reseller_name", "Reseller"}})
in
    Renamed`;

/** Only the name of the data source tells where this is, so a steward is asked whether it is the catalog's table. */
const FROM_ODBC = `let
    Source = Odbc.Query("dsn=Lakehouse", "select country_code, country_name, region from reference.countries")
in
    Source`;

function tableOf(name: string, expression: string, columns: Record<string, string>, measures = {}): object {
  return {
    name,
    columns: Object.entries(columns).map(([name, sourceColumn]) => ({ name, sourceColumn })),
    measures: Object.entries(measures).map(([name, expression]) => ({ name, expression })),
    partitions: [{ name, mode: 'import', source: { type: 'm', expression } }],
  };
}

export const POWER_BI_MODEL = {
  name: 'Channel',
  compatibilityLevel: 1600,
  model: {
    tables: [
      tableOf(
        'Sales',
        FROM_DATABRICKS,
        {
          Month: 'month',
          Reseller: 'Reseller',
          Country: 'country_code',
          Buyer: 'latest_buyer',
          Orders: 'order_count',
          Revenue: 'Revenue',
        },
        {
          'Net Revenue': 'SUM(Sales[Revenue])',
          'Average Order': 'DIVIDE([Net Revenue], SUM(Sales[Orders]))',
          'Person to Call': 'SELECTEDVALUE(Sales[Buyer])',
        },
      ),
      tableOf('Countries', FROM_ODBC, { Code: 'country_code', Country: 'country_name', Region: 'region' }),
    ],
    relationships: [
      { name: 'country', fromTable: 'Sales', fromColumn: 'Country', toTable: 'Countries', toColumn: 'Code' },
    ],
  },
};
