-- depends_on: {{ ref('raw_keepers') }}
{{ config(materialized='view') }}
select * from {{ source('landing', 'keepers') }}
