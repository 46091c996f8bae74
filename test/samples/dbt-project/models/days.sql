{{ config(materialized='incremental') }}
select day, kg from {{ ref('weighed') }}
{% if is_incremental() %} where day > (select max(day) from {{ this }}) {% endif %}
