tables:
  orders: { time: ordered_at }
metrics:
  revenue: { names: [revenue, 销售额], table: orders, sql: sum(total), format: currency, unit: USD }
  orders: { table: orders, sql: count(*) }
dimensions:
  country: { names: [country, 国家], table: customers, sql: country, values: { USA: [United States, 美国] } }
  status: { table: orders, sql: status }
