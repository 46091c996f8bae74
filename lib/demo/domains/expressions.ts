/**
 * SQL that the notation cannot imply, by `table.column`; for an aggregated column, what is aggregated. The rest is
 * generated from the columns' names and types.
 */
export const EXPRESSIONS: Record<string, string> = {
  'users.email': 'lower(trim(app_users.email))',
  'users.is_deleted': 'app_users.deleted_at IS NOT NULL',
  'projects.is_archived': 'app_projects.archived_at IS NOT NULL',

  'bandwidth.cache_hit_rate': "CAST(cdn_logs.cache_status = 'HIT' AS INT)",
  'user_activity_daily.core_action_count': 'CAST(enriched_events.is_core AS INT)',
  'retention_cohorts.signup_date': "CAST(date_trunc('WEEK', users.created_at) AS DATE)",
  'retention_cohorts.retained_share':
    'count(user_activity_daily.user_id) OVER (PARTITION BY calendar.week) / count(users.user_id) OVER ()',
  'api_reliability.error_rate': 'CAST(api_calls.is_error AS INT)',
  'release_health.crash_free_rate':
    '1 - CAST(crashes.crash_id IS NOT NULL AND sessions.session_id IS NOT NULL AS INT)',
  'metered_usage.api_call_count': 'CAST(api_calls.is_billable AS INT)',

  'channel_orders.net_usd': 'reseller_orders.net_cents / 100',
  'customers.country_code': 'upper(stripe_customers.address.country)',
  'plans.monthly_usd':
    "stripe_prices.unit_cents / 100 * fx_rates.usd_rate / map('month', 1, 'year', 12)[stripe_prices.`interval`]",
  'subscriptions.list_mrr_usd': 'CAST(stripe_subscriptions.quantity * plans.monthly_usd AS DECIMAL(18, 2))',
  'cloud_costs.org_id': "regexp_extract(cloud_invoices.org_tag, 'org-([0-9a-f]+)', 1)",
  'invoice_lines.net_usd':
    'round((stripe_invoice_lines.amount_cents - coalesce(stripe_invoice_lines.discount_cents, 0)) / 100 * fx_rates.usd_rate, 2)',
  'usage_charges.charge_usd':
    'metered_usage.api_call_count * 0.0004 + metered_usage.compute_minutes * 0.008 + metered_usage.egress_bytes / 1e9 * 0.09',
  'credit_drawdowns.drawn_usd': 'least(usage_charges.charge_usd, credit_balances.balance_usd)',
  'credit_balances.balance_usd': 'invoice_lines.net_usd - credit_drawdowns.drawn_usd',
  'mrr_by_customer.mrr_usd': 'coalesce(invoice_lines.net_usd, contracts.annual_usd / 12)',
  'mrr_movements.change_usd':
    'mrr_by_customer.mrr_usd - lag(mrr_by_customer.mrr_usd, 1, 0) OVER (PARTITION BY mrr_by_customer.customer_id ORDER BY mrr_by_customer.month)',
  'mrr_movements.movement':
    "element_at(array('churned', 'retained'), CAST(sign(mrr_by_customer.mrr_usd) AS INT) + 1)",
  'revenue_daily.subscription_usd':
    'invoice_lines.net_usd / datediff(invoice_lines.period_end_at, invoice_lines.period_start_at)',
  'deferred_revenue.deferred_usd':
    'invoice_lines.net_usd - revenue_daily.subscription_usd + credit_balances.balance_usd',
  'gross_margin.margin_rate':
    '1 - (cloud_costs.cost_usd + payments.fee_usd) / nullif(revenue_daily.subscription_usd + revenue_daily.usage_usd, 0)',
  'net_retention.retention_rate': '1 + mrr_movements.change_usd / nullif(mrr_by_customer.mrr_usd, 0)',
  'bank_matches.difference_usd': 'bank_statements.amount - payments.paid_usd',
  'receivables.overdue_days': 'greatest(datediff(current_date(), invoices.due_at), 0)',
  'receivables.open_usd': 'invoices.total_usd - coalesce(payments.paid_usd + bank_matches.difference_usd, 0)',
  'payment_failures.failure_rate': "CAST(payments.status = 'failed' AS INT)",
  'budget_variance.variance_usd': 'mrr_by_customer.mrr_usd - budget_uploads.planned_mrr_usd',

  'accounts.segment':
    "element_at(array('small', 'mid-market', 'enterprise'), width_bucket(sf_accounts.NumberOfEmployees, 100, 1000, 1) + 1)",
  'contacts.email': 'lower(trim(sf_contacts.Email))',
  'contacts.phone': "regexp_replace(sf_contacts.Phone, '[^+0-9]', '')",
  'leads.email': 'lower(trim(sf_leads.Email))',
  'tickets.resolution_minutes': 'timestampdiff(MINUTE, zd_tickets.created_at, zd_tickets.solved_at)',
  'tickets.is_satisfied': "zd_ratings.rating = 'good'",
  'stalled_deals.idle_days': 'datediff(current_date(), sales_activities.held_on)',
  'email_engagement.click_rate': "CAST(email_events.action = 'click' AS INT)",
  'lead_funnel.qualified_rate': "CAST(leads.status = 'Qualified' AS INT)",
  'support_load.satisfaction_rate': 'CAST(tickets.is_satisfied AS INT)',
  'net_promoter.promoter_score':
    '100 * (CAST(survey_responses.answer >= 9 AS INT) - CAST(survey_responses.answer <= 6 AS INT))',
  'win_rates.won_rate': "CAST(opportunities.stage = 'Closed Won' AS INT)",

  'acquisition_cost.cost_usd':
    "ad_spend.spend_usd / nullif(count_if(mrr_movements.movement = 'new') OVER (), 0)",
  // Unity Catalog and the SQL disagree here: no lineage row has `overdue_usd`.
  'lifetime_value.value_usd':
    '12 * customer_360.mrr_usd * customer_360.margin_rate / (1 - least(net_retention.retention_rate, 0.95)) - customer_360.overdue_usd',
  'account_health.grade':
    "element_at(array('A', 'B', 'C', 'D'), width_bucket(churn_scores.churn_score - customer_360.promoter_score / 400, 0.2, 0.6, 2) + 1)",
  'revenue_forecast.forecast_usd':
    'arr.arr_usd * (1 - account_health.churn_score) + sales_pipeline.weighted_usd',
  'arr.arr_usd': '12 * $1',
};

/** An expression that changed while its inputs stayed the same: what it was until so many days ago. */
export const FORMER_EXPRESSIONS: Record<string, { until: number; sql: string }> = {
  'leads.email': { until: 6, sql: 'lower(sf_leads.Email)' },
};

export const FILTERS: Record<string, string> = {
  invoices: "stripe_invoices.status <> 'draft'",
  mrr_by_customer: "subscriptions.status IN ('active', 'past_due')",
  cash_collected: "payments.status = 'succeeded'",
  dunning_queue: 'receivables.overdue_days > 14',
  churned_customers: "mrr_movements.movement = 'churned'",
  sales_pipeline: "opportunities.stage NOT LIKE 'Closed%'",
  bookings: "opportunities.stage = 'Closed Won'",
  mailing_list: 'NOT contacts.has_opted_out',
  suppression_list: 'contacts.has_opted_out',
  slow_routes: 'api_reliability.p95_ms > 800',
  renewals_at_risk: "account_health.grade IN ('C', 'D') AND account_health.mrr_usd >= 5000",
  expansion_candidates: 'seat_utilization.utilization_rate > 0.9',
};

/** Jobs in Python, of which the query history has no text. */
export const IN_PYTHON = [
  'Sessionize',
  'Classify tickets',
  'Churn features',
  'Score churn',
  'Share with partners',
];
