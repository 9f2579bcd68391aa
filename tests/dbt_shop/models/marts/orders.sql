{{ config(alias='orders_fact') }} select * from {{ ref('stg_orders') }}
