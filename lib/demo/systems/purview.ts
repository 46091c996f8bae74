const SCANNED = 'oracle://erp.example.com/CHANNEL/ORDERS';

/** Purview's scan found people's names in one column of the ERP. */
export const PURVIEW_ENTITIES = {
  entities: [
    { guid: 'orders', typeName: 'oracle_table', attributes: { qualifiedName: SCANNED, name: 'ORDERS' } },
    {
      guid: 'buyer',
      typeName: 'oracle_table_column',
      attributes: { qualifiedName: `${SCANNED}#BUYER_NAME`, name: 'BUYER_NAME' },
      relationshipAttributes: { table: { guid: 'orders', typeName: 'oracle_table' } },
      classifications: [{ typeName: 'MICROSOFT.PERSONAL.NAME', entityGuid: 'buyer' }],
    },
  ],
};

export const ALIAS_RULE = {
  alias: 'oracle://erp.example.com/CHANNEL.*',
  dataset: 'oracle://ERP/CHANNEL.*',
  reason: 'Purview knows the ERP by its host, and DataStage by its TNS name.',
};
