import { alert, dashboard, genieSpace, model, type ProcessSpec } from '@/lib/demo/notation';

export const consumers: ProcessSpec[] = [
  dashboard(
    'executive-overview',
    'leadership',
    'company_kpis(*); revenue_forecast(month forecast_usd); unit_economics(*)',
  ),
  dashboard(
    'recurring-revenue',
    'finance-analytics',
    'arr(*); mrr_movements(month movement change_usd); plan_mix(*); budget_variance(*)',
  ),
  dashboard(
    'month-end-close',
    'finance-analytics',
    'revenue_daily(day subscription_usd usage_usd); deferred_revenue(*); tax_liability(*)',
  ),
  dashboard(
    'collections',
    'finance-analytics',
    'dunning_queue(billing_name open_usd overdue_days); cash_collected(*); payment_failures(*)',
  ),
  dashboard(
    'product-engagement',
    'product-analytics',
    'active_users(day daily_count monthly_count); stickiness(*); retention_cohorts(*); feature_adoption(week feature user_count)',
  ),
  dashboard('growth-experiments', 'product-analytics', 'experiment_results(*); signup_funnel(*)'),
  dashboard('service-reliability', 'telemetry-eng', 'api_reliability(*); release_health(*); top_crashes(*)'),
  dashboard('sales-forecast', 'revenue-ops', 'sales_pipeline(*); quota_attainment(*); win_rates(*)'),
  dashboard('marketing-returns', 'revenue-ops', 'campaign_returns(*); lead_funnel(*)'),
  dashboard(
    'customer-health',
    'customer-success',
    'renewals_at_risk(*); expansion_candidates(*); top_support_topics(*)',
  ),
  alert('api-error-budget', 'telemetry-eng', 'api_reliability(day error_rate)'),
  genieSpace(
    'ask-about-customers',
    'customer-success',
    'customer_360(org_name segment plan_name mrr_usd active_user_count)',
  ),
  model(
    'churn-predictor',
    'data-science',
    'churn_training_set(activity_trend_ratio utilization_rate overdue_usd sentiment_score has_churned)',
  ),
];
