{{ config(materialized='ephemeral') }}
select keeper_id, grams / 1000 as kg, day from {{ ref('raw_harvests') }}
