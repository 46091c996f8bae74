ALTER TABLE billing.silver.invoices DROP COLUMN tax_usd;
