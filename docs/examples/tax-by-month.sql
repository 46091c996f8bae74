CREATE OR REPLACE VIEW tax_by_month AS
SELECT date_trunc('month', issued_at) AS month, sum(tax_usd) AS tax_usd
FROM billing.${source}.invoices
WHERE status = 'paid'
GROUP BY 1;
