{% snapshot history %}
{{ config(unique_key='id', strategy='timestamp', updated_at='changed_at') }}
select id, region, changed_at from {{ ref('keepers') }}
{% endsnapshot %}
