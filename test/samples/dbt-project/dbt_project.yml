name: apiary
profile: apiary
flags:
  send_anonymous_usage_stats: false
models:
  apiary:
    +materialized: table
