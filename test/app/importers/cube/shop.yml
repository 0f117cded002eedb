cubes:
  - name: customers
    sql: SELECT * FROM customers
    joins:
      - { name: orders, relationship: one_to_many, sql: "{CUBE}.id = {orders}.customer_id" }
    dimensions:
      - { name: id, sql: id, type: number, primary_key: true }
      - { name: name, sql: name, type: string }
      - { name: region, sql: "{CUBE}.region", type: string }
    measures:
      - { name: count, type: count }

  - name: orders
    sql_table: public.orders
    joins:
      - { name: customers, relationship: many_to_one, sql: "{CUBE}.customer_id = {customers.id}" }
    dimensions:
      - { name: id, sql: id, type: number, primary_key: true }
      - { name: status, sql: status, type: string }
      - { name: ordered_at, sql: ordered_at, type: time }
      - { name: markup, sql: amount - cost, type: number }
      - name: size
        type: string
        case:
          when: [{ sql: "{CUBE}.amount >= 100", label: "Chef's" }]
          else: { label: small }
      - { name: line_count, sql: "{order_lines.count}", type: number, sub_query: true }
    segments:
      - { name: paid, sql: "{CUBE.status} = 'paid'" }
    measures:
      - { name: count, type: count }
      - name: revenue
        title: Paid revenue
        type: sum
        sql: amount
        format: currency
        filters: [{ sql: "{paid}" }]
      - { name: paid_count, type: count, filters: [{ sql: "{status} = 'paid' -- settled" }] }
      - { name: doubled_markup, type: sum, sql: "{markup} * 2" }
      - { name: east_amount, type: sum, sql: amount, filters: [{ sql: "{customers.region} = 'East'" }] }
      - { name: buyers, type: countDistinct, sql: customer_id }
      - { name: paid_percent, type: number, sql: "100.0 * {paid_count} / NULLIF({count}, 0)", format: percent }
      - { name: whole_tips, type: sum, sql: tip_cents / 100 }
      - { name: per_customer, type: number, sql: "{count} / {customers.count}" }
      - { name: rolling, type: sum, sql: amount, rolling_window: { trailing: 7 day } }
      - { name: to_date, type: sum, sql: amount, rolling_window: { trailing: unbounded } }
      - { name: about_buyers, type: count_distinct_approx, sql: customer_id }
      - { name: misspelt, type: sum, sql: amuont }
    pre_aggregations:
      - { name: daily, measures: [count] }

  - name: order_lines
    sqlTable: order_lines
    joins:
      - { name: orders, relationship: belongsTo, sql: "{orders}.id = {CUBE}.order_id" }
    dimensions:
      - { name: product, sql: product, type: string }
    measures:
      - { name: count, type: count }
      - { name: units, type: sum, sql: quantity }

  - name: big_orders
    sql: SELECT * FROM orders WHERE amount > 100
    measures:
      - { name: count, type: count }
