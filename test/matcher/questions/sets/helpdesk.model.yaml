tables:
  accounts: { time: created_at }
  tickets: { time: opened_at }
  orders: { time: created_at }
  snapshots: { time: day }
  staff: { time: hired_on }
metrics:
  mrr: { names: [MRR], table: snapshots, sql: sum(mrr), overTime: last, format: currency, unit: USD }
  seats: { table: snapshots, sql: sum(seats), overTime: last }
  tickets: { names: [tickets, 工单数], table: tickets, sql: count(*) }
  wait: { names: [resolution time], table: tickets, sql: avg(hours) }
  signups: { table: accounts, sql: count(*) }
  orders: { table: orders, sql: count(*) }
  expenses: { names: [expenses, 费用], table: orders, sql: sum(amount), format: currency, unit: USD }
  headcount: { table: staff, sql: count(*) }
dimensions:
  account: { names: [account, customer], table: accounts, sql: name }
  plan: { table: accounts, sql: plan }
  city: { table: accounts, sql: city }
  agent: { table: staff, sql: name }
  department: { table: staff, sql: department }
  priority: { table: tickets, sql: priority }
  status: { table: tickets, sql: status }
  order_status: { table: orders, sql: status }
