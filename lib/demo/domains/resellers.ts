/** The catalog's part of a flow that starts in Oracle and ends in Power BI. `lib/demo/systems` has the rest. */
import { job, outsideJob, table, type ProcessSpec } from '@/lib/demo/notation';

export const LANDING = { bucket: 'example-erp-landing', folder: 'reseller_orders' };

export const resellers: ProcessSpec[] = [
  outsideJob(
    'datastage/Load_Reseller_Orders',
    'billing-eng',
    [
      table(
        'billing.bronze.reseller_orders',
        'Orders that resellers placed, as the ERP exports them.',
        'order_id; reseller_name; country_code; buyer_name; ordered_on; net_cents',
        { location: `s3://${LANDING.bucket}/${LANDING.folder}` },
      ),
    ],
    { unreported: true },
  ),
  job('Clean reseller orders', 'billing-eng', [
    table(
      'billing.silver.channel_orders',
      'Resellers’ orders, in dollars.',
      `reseller_orders(order_id reseller_name country_code buyer_name ordered_on)
       net_usd = calc reseller_orders.net_cents`,
    ),
  ]),
  outsideJob(
    'dbt/channel',
    'finance-analytics',
    [
      table(
        'billing.gold.reseller_revenue',
        'What each reseller sold in a month.',
        'month; reseller_name; country_code; latest_buyer; order_count; revenue_usd',
      ),
    ],
    { unreported: true },
  ),
];
