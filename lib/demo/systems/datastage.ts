import { LANDING } from '@/lib/demo/domains/resellers';
import { connector, dsxHeader, dsxJob } from '@/lib/sources/datastage/write-dsx';

const ERP = { Server: '#ErpServer#' };

/** A job that looks up each order's reseller, and lands the result where an external table reads it. */
export function datastageExport(): string {
  const job = dsxJob({
    name: 'Load_Reseller_Orders',
    parameters: { ErpServer: 'ERP' },
    stages: {
      Orders: connector('OracleConnectorPX', ERP, {
        SelectStatement:
          'SELECT ORDER_ID, RESELLER_ID, BUYER_NAME, TRUNC(PLACED_AT) AS PLACED_ON, AMOUNT, DISCOUNT_PCT, STATUS FROM CHANNEL.ORDERS',
      }),
      Resellers: connector('OracleConnectorPX', ERP, { TableName: 'CHANNEL.RESELLERS' }),
      Find_Reseller: { type: 'PxLookup' },
      Price: {
        type: 'CTransformerStage',
        variables: { svNet: 'found.AMOUNT * (1 - NullToZero(found.DISCOUNT_PCT) / 100)' },
      },
      Landing: connector(
        'AmazonS3PX',
        {},
        { Bucket: LANDING.bucket, FileName: `${LANDING.folder}/orders.csv` },
      ),
    },
    links: {
      orders: {
        from: 'Orders',
        to: 'Find_Reseller',
        columns: ['ORDER_ID', 'RESELLER_ID', 'BUYER_NAME', 'PLACED_ON', 'AMOUNT', 'DISCOUNT_PCT', 'STATUS'],
      },
      resellers: {
        from: 'Resellers',
        to: 'Find_Reseller',
        role: 'reference',
        columns: [{ Name: 'RESELLER_ID', KeyExpression: 'orders.RESELLER_ID' }, 'LEGAL_NAME', 'COUNTRY'],
      },
      found: {
        from: 'Find_Reseller',
        to: 'Price',
        columns: [
          ...['ORDER_ID', 'BUYER_NAME', 'PLACED_ON', 'AMOUNT', 'DISCOUNT_PCT', 'STATUS'].map(
            (name) => `${name} = orders.${name}`,
          ),
          'LEGAL_NAME = resellers.LEGAL_NAME',
          'COUNTRY = resellers.COUNTRY',
        ],
      },
      priced: {
        from: 'Price',
        to: 'Landing',
        output: { Constraint: 'found.STATUS <> "VOID"' },
        columns: [
          'order_id = found.ORDER_ID',
          'reseller_name = found.LEGAL_NAME',
          'country_code = UpCase(found.COUNTRY)',
          'buyer_name = Trim(found.BUYER_NAME)',
          'ordered_on = found.PLACED_ON',
          'net_cents = AsInteger(svNet * 100)',
        ],
      },
    },
  });
  return dsxHeader('CHANNEL_DW') + job;
}
