# docs/access.md
groups:
  regional: { members: [ana@example.com, "feishu:department:od-1", "slack:group:S1"], attributes: { region: 华东 } }
  reps: { from: { datasource: shop, sql: "select email, region from staff" } }
admins: [ops@example.com, "feishu:user:ou_1"]
---
# docs/access.md
agents:
  sales:
    datasource: shop
    approval: { when: [analysis, sensitive, costly], approvers: [managers], costlyRows: 50000000 }
---
# docs/configuration.md
timezone: Asia/Shanghai
models:
  default: { baseUrl: "${OPENAI_BASE_URL}", apiKey: "${OPENAI_API_KEY}", model: qwen-plus }
datasources:
  shop: { url: "mysql://reader:${SHOP_PASSWORD}@db/shop" }
agents:
  sales: { datasource: shop, semantic: shop.yaml }
admins: [ops@example.com]
bots:
  team: { platform: slack, botToken: "${BOT_TOKEN}", appToken: "${APP_TOKEN}", agent: sales }
---
# docs/console.md
secretKey: ${TABLETALK_SECRET_KEY} # 32 or more characters, such as the output of `openssl rand -hex 32`
---
# docs/datasources.md
datasources:
  shop:
    url: "mysql://reader:${SHOP_PASSWORD}@db/shop"
    timeout: 10s # the default
    maxRows: 2000 # the default
    timezone: Asia/Shanghai # the zone of its zoneless timestamps; zoned ones are shown in it
---
# docs/feishu.md
bots:
  lark: { platform: feishu, appId: "${APP_ID}", appSecret: "${APP_SECRET}", agent: sales }
---
# docs/files.md
datasources:
  budget: { url: "file:budget.xlsx" }
---
# docs/guard.md
agents:
  sales:
    access:
      - { who: everyone, tables: [products], hide: [products.cost], modelSql: false }
      - { who: regional, tables: "*", rows: { orders: "region = :region" } }
      - { who: reps, tables: [customers], rows: { customers: "owner_email = :user.email" } }
      - { who: finance, tables: "*", reveal: [customers.phone] }
---
# docs/knowledge.md
agents:
  sales:
    datasource: shop
    knowledge: knowledge/ # a folder; subfolders count
---
# docs/knowledge.md
terms:
  - names: [large order, 大额订单]
    means: A paid order whose lines add up to 2,000 CNY or more.
pairs:
  - question: Why is revenue different from net revenue?
    also: [销售额和净收入有什么区别？] # other ways to ask it
    answer: Revenue is counted before refunds.
---
# docs/operations.md
store: mysql://tabletalk:${STORE_PASSWORD}@db/tabletalk # MySQL 8 or later, or MariaDB; the database must exist
redis: redis://cache # rediss:// for TLS
---
# docs/python.md
sandbox:
  kind: docker
  timeout: 1m
---
# docs/semantic-model.md
tables:
  orders:
    time: created_at
    filter: is_test = 0
  order_items:
    time: orders.created_at
metrics:
  revenue:
    names: [revenue, sales, 销售额]
    table: order_items
    sql: sum(price * quantity)
    filter: orders.status = 'paid'
    format: currency
    unit: CNY
  orders: { names: [orders, 订单数], table: orders, sql: count(*), filter: status = 'paid' }
  order_value: { names: [average order value, 客单价], formula: revenue / orders, format: currency, unit: CNY }
dimensions:
  region: { names: [region, 地区], table: customers, sql: region, values: { 华东: [East] } }
---
# docs/slack.md
bots:
  team: { platform: slack, botToken: "${BOT_TOKEN}", appToken: "${APP_TOKEN}", agent: sales }
