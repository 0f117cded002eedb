# The shop's semantic model: what its numbers mean, and the words that people use for them.
# The first name in each language is the label on cards.

tables:
  orders:
    names: [orders, 订单]
    description: One row for each order. Only paid orders are sales; cancelled and unpaid ones never count.
    time: ordered_at
  order_lines:
    description: One row for each product in an order
    time: orders.ordered_at
  refunds:
    description: Money paid back, on the day that it was paid back
    time: refunded_at
  customers:
    names: [customers, 客户, 用户, 顾客]
    time: created_at
  products:
    names: [products, 商品, 产品]

metrics:
  revenue:
    names: [revenue, sales, GMV, turnover, 销售额, 收入, 营收, 营业额, 销售收入, 成交额, 业绩]
    description: What customers paid for paid orders, before refunds
    table: order_lines
    sql: sum(amount)
    filter: orders.status = 'paid'
    format: currency
    unit: CNY
  orders:
    names: [orders, paid orders, 订单数, 订单量, 单量]
    description: Paid orders
    table: orders
    sql: count(*)
    filter: status = 'paid'
  buyers:
    names: [buyers, paying customers, 购买人数, 下单人数, 买家数, 付费客户数]
    description: Customers with a paid order, each counted once
    table: orders
    sql: count(distinct customer_id)
    filter: status = 'paid'
  average_order_value:
    names: [average order value, AOV, 客单价, 平均订单金额]
    description: Revenue for each paid order
    formula: revenue / orders
    format: currency
    unit: CNY
  units:
    names: [units sold, units, items sold, sales volume, 销量, 销售量, 销售件数, 件数]
    description: Items in paid orders
    table: order_lines
    sql: sum(quantity)
    filter: orders.status = 'paid'
  refunds:
    names: [refunds, refund amount, 退款金额, 退款]
    description: Money paid back, by the day of the refund
    table: refunds
    sql: sum(amount)
    format: currency
    unit: CNY
  refund_count:
    names: [refund count, 退款笔数]
    table: refunds
    sql: count(*)
  refund_rate:
    names: [refund rate, 退款率]
    description: Refunds paid in a period, as a part of that period's revenue
    formula: refunds / revenue
    format: percent
  net_revenue:
    names: [net revenue, net sales, 净收入, 净销售额]
    description: Revenue less the refunds paid in the same period
    formula: revenue - refunds
    format: currency
    unit: CNY
  gross_profit:
    names: [gross profit, 毛利, 毛利额, 毛利润]
    description: Revenue less the cost of the items sold
    table: order_lines
    sql: sum(amount - quantity * products.cost)
    filter: orders.status = 'paid'
    format: currency
    unit: CNY
  gross_margin:
    names: [gross margin, margin, 毛利率]
    formula: gross_profit / revenue
    format: percent
  new_customers:
    names: [new customers, sign-ups, signups, 新客户数, 新增客户数, 新增用户数, 新客数, 新增客户, 注册人数]
    description: Customers who signed up, whether or not they bought
    table: customers
    sql: count(*)
  cancelled_orders:
    names: [cancelled orders, canceled orders, cancellations, 取消订单数]
    description: By the day that they were placed
    table: orders
    sql: count(*)
    filter: status = 'cancelled'

dimensions:
  region:
    names: [region, 地区, 大区, 区域]
    table: regions
    sql: name
    values:
      华东: [East, East China]
      华南: [South, South China]
      华北: [North, North China]
      华中: [Central, Central China]
      西南: [Southwest, South-west]
      西北: [Northwest, North-west]
      东北: [Northeast, North-east]
  channel:
    names: [channel, sales channel, 渠道, 销售渠道]
    table: channels
    sql: name
    values:
      小程序: [Mini program, 微信小程序]
      官网: [Website, web]
      门店: [Stores, store, 线下门店]
      直播: [Livestream, live stream, 直播间]
  category:
    names: [category, product category, 品类, 类目, 商品类别, 类别]
    table: products
    sql: category
    values:
      数码: [Electronics]
      家电: [Appliances, home appliances]
      服饰: [Clothing, apparel, 服装]
      美妆: [Beauty]
      食品: [Food]
      家居: [Home]
      运动: [Sports]
      母婴: [Baby]
  product:
    names: [product, 商品, 产品, 单品]
    table: products
    sql: name
  city:
    names: [city, 城市]
    description: Where the customer lives
    table: customers
    sql: city
    values:
      上海: [Shanghai]
      杭州: [Hangzhou]
      南京: [Nanjing]
      苏州: [Suzhou]
      合肥: [Hefei]
      深圳: [Shenzhen]
      广州: [Guangzhou]
      南宁: [Nanning]
      海口: [Haikou]
      北京: [Beijing]
      天津: [Tianjin]
      石家庄: [Shijiazhuang]
      太原: [Taiyuan]
      武汉: [Wuhan]
      长沙: [Changsha]
      郑州: [Zhengzhou]
      成都: [Chengdu]
      重庆: [Chongqing]
      昆明: [Kunming]
      西安: ["Xi'an", Xian]
      兰州: [Lanzhou]
      沈阳: [Shenyang]
      大连: [Dalian]
      哈尔滨: [Harbin]
  segment:
    names: [segment, customer segment, customer type, 客户类型, 客群]
    table: customers
    sql: segment
    values:
      普通: [Regular]
      会员: [Members, member]
      企业: [Business, corporate]
  customer:
    names: [customer, 客户]
    table: customers
    sql: name
  refund_reason:
    names: [refund reason, reason, 退款原因, 原因]
    table: refunds
    sql: reason
    values:
      不想要了: [Changed mind]
      质量问题: [Quality problem]
      与描述不符: [Not as described]
      物流太慢: [Slow delivery]
      发错货: [Wrong item]

terms:
  - names: [repeat customer, 复购客户, 回头客]
    means: A customer with at least two paid orders in the period.
  - names: [repeat rate, 复购率]
    means: Repeat customers as a part of all buyers in the period.

examples:
  - question: Which products do we sell?
    sql: SELECT category, name, price FROM products ORDER BY category, price DESC
  - question: 我们有哪些商品？
    sql: SELECT category, name, price FROM products ORDER BY category, price DESC
