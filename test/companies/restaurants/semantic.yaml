tables:
  dim_store:
    filter: is_test = 0
    joins: { city_id: dim_city.city_id }
    title: store_name
    details: [store, city, store_format, operate_type, seats, area_sqm, open_date]
    columns:
      open_date: { names: [开业日期, 开业, opened] }
      close_date: { description: 空为在营 }
      area_sqm: { names: [面积] }
      seats: { names: [座位数] }
  dim_dish:
    title: dish_name
    columns: { list_price: { names: [价格, price], format: currency, unit: CNY } }
  dim_staff:
    names: [员工]
    description: leave_date 为空即在职
    joins: { store_id: dim_store.store_id }
    title: staff_name
    details: [staff_name, store, job_title, hire_date, leave_date]
    columns:
      staff_name: { names: [姓名, name] }
      job_title: { names: [岗位, job] }
      hire_date: { names: [入职日期, 入职, hired] }
      leave_date: { names: [离职日期, 离职, left] }
  dim_member: { names: [会员], time: reg_time, description: is_deleted = 1 为已注销，不计入会员数，其消费照算 }
  dwd_order:
    names: [订单, order]
    description: 门店订单，T+1，金额为分。status 2 已支付待结算，3 已结算，9 已取消
    time: order_time
    filter: is_deleted = 0
    joins: { store_id: dim_store.store_id, channel_code: dim_channel.channel_code, member_id: dim_member.member_id }
    title: order_id
    details: [order_id, order_time, store, channel, status, paid_fen]
    columns:
      order_id: { names: [订单号, order number] }
      order_time: { names: [下单时间, ordered at] }
      status: { names: [状态, status], values: { 2: [已支付, paid], 3: [已结算, settled], 9: [已取消, cancelled] } }
      paid_fen: { names: [金额, amount], format: currency, unit: CNY, scale: 0.01 }
      gross_fen: { format: currency, unit: CNY, scale: 0.01 }
      discount_fen: { format: currency, unit: CNY, scale: 0.01 }
  dwd_order_item: { time: dwd_order.order_time, joins: { order_id: dwd_order.order_id, dish_id: dim_dish.dish_id } }
  dwd_refund: { time: refund_time, joins: { order_id: dwd_order.order_id } }
  t_review: { description: 顾客评价，晚四天到, time: dt, joins: { order_id: dwd_order.order_id } }
  t_queue_ticket:
    description: 排队取号，实时。state 0 等位中，1 已入座，2 过号
    time: taken_at
    joins: { store_id: dim_store.store_id }
  t_recharge: { time: paid_at, joins: { store_id: dim_store.store_id, member_id: dim_member.member_id } }
  dws_card_balance: { description: 月末快照, time: snap_date, joins: { store_id: dim_store.store_id } }
  log_app_event:
    description: 小程序埋点，依次为 open、view_menu、add_cart、submit、pay
    time: ts
    joins: { member_id: dim_member.member_id }
  t_corp_account: { names: [企业客户], filter: is_deleted = 0, title: account_name }
  t_catering_order:
    description: 团餐订单。status D 已送达未回款，P 已回款，X 已取消
    time: serve_date
    names: [团餐订单]
    details: [catering_id, serve_date, account, portions, amount, status]
    columns:
      catering_id: { names: [团餐单号] }
      serve_date: { names: [用餐日期] }
      portions: { names: [份数] }
      amount: { names: [金额, amount], format: currency, unit: CNY }
      status: { names: [状态, status], values: { D: [未回款, unpaid], P: [已回款, paid], X: [已取消, cancelled] } }
    joins: { account_id: t_corp_account.account_id }
  t_catering_contract: { names: [团餐合同], time: start_date, joins: { account_id: t_corp_account.account_id } }
  t_catering_target: { description: 每位客户经理的团餐月目标, time: month_start }
  t_purchase:
    description: 采购单。status 0 作废，1 在途，2 已入库
    time: po_date
    names: [采购单, purchase order]
    title: po_id
    details: [po_id, po_date, supplier, material, amount, status]
    columns:
      po_id: { names: [单号, PO number] }
      po_date: { names: [采购日期] }
      amount: { names: [金额, amount], format: currency, unit: CNY }
      status: { names: [状态, status], values: { 0: [作废, void], 1: [在途, in transit], 2: [已入库, received] } }
    filter: status <> 0
    joins: { supplier_id: dim_supplier.supplier_id, material_id: dim_material.material_id }
  dws_stock_day: { time: dt, joins: { material_id: dim_material.material_id } }
  t_waste: { time: waste_date, joins: { store_id: dim_store.store_id, material_id: dim_material.material_id } }
  t_store_target: { time: month, joins: { store_id: dim_store.store_id } }
  dws_store_cost_month: { time: ym, joins: { store_id: dim_store.store_id } }

metrics:
  revenue:
    {
      names: [营业额, 实收, 营收, 销售额, revenue, sales],
      description: 门店实收，不含团餐，未扣退款,
      target: revenue_target,
      table: dwd_order,
      sql: sum(paid_fen) / 100.0,
      filter: status <> 9,
      format: currency,
      unit: CNY,
    }
  gross:
    {
      names: [折前金额, 应收流水, gross sales],
      table: dwd_order,
      sql: sum(gross_fen) / 100.0,
      alsoFrom: [dish_amount],
      filter: status <> 9,
      format: currency,
      unit: CNY,
    }
  discount:
    {
      names: [优惠金额, 折扣金额, discount],
      table: dwd_order,
      sql: sum(discount_fen) / 100.0,
      filter: status <> 9,
      format: currency,
      unit: CNY,
    }
  discount_rate: { names: [折扣率, 优惠率, discount rate], formula: discount / gross, format: percent }
  orders:
    {
      names: [订单量, 订单数, 单量, orders],
      table: dwd_order,
      sql: count(*),
      filter: status <> 9,
      alsoFrom: [dish_orders],
    }
  order_value: { names: [客单价, 单均价, average order value], formula: revenue / orders, format: currency, unit: CNY }
  guests: { names: [客流, 就餐人数, guests], table: dwd_order, sql: sum(guests), filter: status <> 9 }
  commission:
    {
      names: [平台佣金, 佣金, commission],
      table: dwd_order,
      sql: sum(commission_fen) / 100.0,
      filter: status <> 9,
      format: currency,
      unit: CNY,
    }
  delivery_minutes:
    {
      names: [平均配送时长, 配送时长, delivery time],
      better: lower,
      table: dwd_order,
      sql: avg(delivery_min),
      filter: status <> 9,
      unit: 分钟,
    }
  buying_members:
    {
      names: [消费会员数, 活跃会员, active members],
      table: dwd_order,
      sql: count(distinct member_id),
      filter: status <> 9,
    }
  repeat_members:
    names: [复购会员数, 复购人数, repeat members]
    table: dwd_order
    per: member_id
    sql: count(*)
    having: ">= 2"
    filter: status <> 9
  repeat_rate:
    { names: [复购率, repeat rate], formula: repeat_members / buying_members, format: percent, better: higher }
  median_order:
    names: [订单金额中位数, median order]
    table: dwd_order
    sql: median(paid_fen) / 100.0
    filter: status <> 9
    format: currency
    unit: CNY
  slow_delivery:
    names: [配送时长P90, P90 delivery time]
    table: dwd_order
    sql: percentile(delivery_min, 0.9)
    filter: status <> 9
    unit: 分钟
    better: lower
  dish_orders:
    names: [点单单数, orders with the dish]
    table: dwd_order_item
    sql: count(distinct order_id)
    filter: dwd_order.status <> 9
  dish_qty:
    { names: [菜品销量, 销量, dishes sold], table: dwd_order_item, sql: sum(qty), filter: dwd_order.status <> 9 }
  dish_amount:
    {
      names: [菜品销售额, dish sales],
      description: 折前,
      table: dwd_order_item,
      sql: sum(amount),
      filter: dwd_order.status <> 9,
      format: currency,
      unit: CNY,
    }
  food_cost:
    {
      names: [食材成本, food cost],
      table: dwd_order_item,
      sql: sum(food_cost),
      filter: dwd_order.status <> 9,
      format: currency,
      unit: CNY,
    }
  margin:
    { names: [毛利率, 菜品毛利率, gross margin], formula: (dish_amount - food_cost) / dish_amount, format: percent }
  refund_amount:
    {
      names: [退款金额, 退款, refunds],
      better: lower,
      table: dwd_refund,
      sql: sum(amount),
      format: currency,
      unit: CNY,
    }
  refund_rate: { names: [退款率, refund rate], better: lower, formula: refund_amount / revenue, format: percent }
  reviews: { names: [评价数, reviews], table: t_review, sql: count(*) }
  bad_reviews: { names: [差评数, 差评, bad reviews], better: lower, table: t_review, sql: count(*), filter: stars <= 2 }
  bad_review_rate: { names: [差评率, bad review rate], better: lower, formula: bad_reviews / reviews, format: percent }
  rating: { names: [平均评分, 评分, rating], table: t_review, sql: avg(stars) }
  tickets: { names: [取号数, 排队桌数, queue tickets], table: t_queue_ticket, sql: count(*) }
  wait_minutes:
    { names: [平均等位时长, 等位时间, wait time], better: lower, table: t_queue_ticket, sql: avg(wait_min), unit: 分钟 }
  new_members:
    { names: [新增会员, 新会员数, 拉新, new members], table: dim_member, sql: count(*), filter: is_deleted = 0 }
  recharge_amount:
    {
      names: [充值金额, 储值金额, recharge amount],
      table: t_recharge,
      sql: sum(amount_fen) / 100.0,
      format: currency,
      unit: CNY,
    }
  card_balance:
    {
      names: [储值余额, 卡余额, card balance],
      table: dws_card_balance,
      sql: sum(balance),
      overTime: last,
      format: currency,
      unit: CNY,
    }
  app_users: { names: [小程序访客数, UV, app users], table: log_app_event, sql: count(distinct member_id) }
  dau: { names: [小程序日活, 日活, DAU], table: log_app_event, sql: count(distinct member_id), overTime: average }
  total_members:
    {
      names: [累计会员数, 会员总数, total members],
      table: dim_member,
      sql: count(*),
      filter: is_deleted = 0,
      between: [reg_time],
    }
  open_stores: { names: [在营门店数, open stores], table: dim_store, sql: count(*), between: [open_date, close_date] }
  headcount: { names: [在职人数, 员工数, headcount], table: dim_staff, sql: count(*), between: [hire_date, leave_date] }
  live_contracts:
    names: [在执行合同金额, live contract value]
    table: t_catering_contract
    sql: sum(amount)
    between: [start_date, end_date]
    includesEnd: true
    format: currency
    unit: CNY
  catering_revenue:
    {
      names: [团餐收入, 团餐销售额, catering revenue],
      target: catering_target,
      table: t_catering_order,
      sql: sum(amount),
      filter: status <> 'X',
      format: currency,
      unit: CNY,
    }
  catering_portions:
    { names: [团餐份数, catering portions], table: t_catering_order, sql: sum(portions), filter: status <> 'X' }
  catering_accounts:
    {
      names: [团餐下单客户数, 成交客户数, ordering accounts],
      table: t_catering_order,
      sql: count(distinct account_id),
      filter: status <> 'X',
    }
  receivable:
    {
      names: [未回款金额, 应收账款, 欠款, receivables],
      table: t_catering_order,
      sql: sum(amount),
      filter: status = 'D',
      format: currency,
      unit: CNY,
    }
  catering_target:
    { names: [团餐目标, catering target], table: t_catering_target, sql: sum(target), format: currency, unit: CNY }
  purchase_amount:
    { names: [采购金额, 采购额, purchases], table: t_purchase, sql: sum(amount), format: currency, unit: CNY }
  purchase_kg: { names: [采购量, purchased weight], table: t_purchase, sql: sum(qty_kg), unit: kg }
  purchase_price:
    { names: [采购单价, 采购均价, purchase price], formula: purchase_amount / purchase_kg, format: currency, unit: CNY }
  stock_amount:
    {
      names: [库存金额, 库存, stock value],
      table: dws_stock_day,
      sql: sum(amount),
      overTime: last,
      format: currency,
      unit: CNY,
    }
  stock_kg: { names: [库存量, stock weight], table: dws_stock_day, sql: sum(qty_kg), overTime: last, unit: kg }
  waste_amount:
    {
      names: [报损金额, 损耗, waste],
      better: lower,
      table: t_waste,
      sql: sum(amount_fen) / 100.0,
      format: currency,
      unit: CNY,
    }
  revenue_target:
    { names: [营业额目标, 目标, revenue target], table: t_store_target, sql: sum(target), format: currency, unit: CNY }
  attainment: { names: [目标完成率, 达成率, attainment], formula: revenue / revenue_target, format: percent }
  labor_cost:
    {
      names: [人工成本, 人力成本, labor cost],
      table: dws_store_cost_month,
      sql: sum(labor),
      format: currency,
      unit: CNY,
    }
  rent: { names: [房租, 租金, rent], table: dws_store_cost_month, sql: sum(rent), format: currency, unit: CNY }

dimensions:
  store: { names: [门店, 店, store], table: dim_store, sql: store_name }
  city:
    {
      names: [城市, city],
      table: dim_city,
      sql: city_name,
      values: { 上海: [Shanghai], 北京: [Beijing], 深圳: [Shenzhen] },
    }
  region:
    {
      names: [大区, 区域, region],
      table: dim_city,
      sql: region,
      values: { 华东: [East], 华北: [North], 华南: [South] },
    }
  store_format: { names: [店型, store format], table: dim_store, sql: store_format }
  operate_type:
    {
      names: [经营方式, ownership],
      table: dim_store,
      sql: operate_type,
      values: { 1: [直营, 直营店], 2: [加盟, 加盟店] },
    }
  channel: { names: [渠道, 平台, channel], table: dim_channel, sql: channel_name }
  channel_type:
    {
      names: [就餐方式, service type],
      table: dim_channel,
      sql: channel_type,
      values: { 堂食: [dine-in], 外卖: [delivery], 自提: [pickup] },
    }
  meal_period:
    {
      names: [餐段, 市别, meal period],
      table: dwd_order,
      sql: meal_period,
      values: { 午市: [午餐, lunch], 晚市: [晚餐, dinner] },
    }
  pay_method: { names: [支付方式, payment method], table: dwd_order, sql: pay_method }
  campaign: { names: [活动, campaign], table: dwd_order, sql: campaign }
  dish: { names: [菜品, 菜, dish], table: dim_dish, sql: dish_name }
  dish_category: { names: [菜品分类, 品类, dish category], table: dim_dish, sql: category }
  refund_reason: { names: [退款原因, refund reason], table: dwd_refund, sql: reason }
  review_tag: { names: [评价标签, review tag], table: t_review, sql: tag }
  member_level: { names: [会员等级, member level], table: dim_member, sql: member_level }
  member_source: { names: [注册来源, 会员来源, signup source], table: dim_member, sql: reg_source }
  member_type: { names: [新老客, new or returning], table: dwd_order, firstTime: member_id, filter: status <> 9 }
  job: { names: [岗位, job], table: dim_staff, sql: job_title }
  ageing: { names: [账龄, ageing], table: t_catering_order, daysSince: serve_date, bands: [30, 60, 90] }
  recharge_tier: { names: [充值档位, recharge tier], table: t_recharge, sql: tier }
  account: { names: [团餐客户, 客户, account], table: t_corp_account, sql: account_name }
  industry: { names: [行业, industry], table: t_corp_account, sql: industry }
  manager: { names: [客户经理, account manager], table: t_corp_account, sql: manager }
  staff: { names: [门店员工, staff member], table: dim_staff, sql: staff_name, person: email }
  scene: { names: [用餐场景, occasion], table: t_catering_order, sql: scene }
  supplier: { names: [供应商, supplier], table: dim_supplier, sql: supplier_name }
  material: { names: [原料, 食材, material], table: dim_material, sql: material_name }
  material_kind: { names: [原料类别, material kind], table: dim_material, sql: material_kind }
  warehouse: { names: [仓库, warehouse], table: dws_stock_day, sql: warehouse }
  waste_reason: { names: [报损原因, waste reason], table: t_waste, sql: reason }

periods:
  double_11: { names: [双11, 双十一, Double 11], from: 11-09, to: 11-11 }
  anniversary: { names: [周年庆, anniversary sale], from: 09-15, to: 09-19 }
  spring_festival:
    { names: [春节, Spring Festival, Chinese New Year], dates: { 2025: [01-28, 02-04], 2026: [02-15, 02-23] } }
  labor_day: { names: [五一, 劳动节, Labor Day], from: 05-01, to: 05-05 }
  national_day: { names: [国庆, 国庆节, National Day], from: 10-01, to: 10-07, dates: { 2025: [10-01, 10-08] } }

funnels:
  app:
    names: [小程序漏斗, 点餐漏斗, app funnel]
    who: member_id
    steps:
      - { names: [打开, open], table: log_app_event, filter: "event_name = 'open'" }
      - { names: [浏览菜单, view menu], table: log_app_event, filter: "event_name = 'view_menu'" }
      - { names: [加购, add to cart], table: log_app_event, filter: "event_name = 'add_cart'" }
      - { names: [提交订单, submit], table: log_app_event, filter: "event_name = 'submit'" }
      - { names: [支付, pay], table: log_app_event, filter: "event_name = 'pay'" }

retention:
  members:
    names: [会员留存, 留存, member retention, retention]
    description: 首次消费的会员再次消费
    who: member_id
    start: { table: dwd_order, filter: status <> 9 }
    back: { table: dwd_order, filter: status <> 9 }
  app_users:
    names: [小程序访客留存, app user retention]
    who: member_id
    cohort: active
    start: { table: log_app_event }
    back: { table: log_app_event }
  catering:
    names: [团餐客户留存, catering account retention]
    who: account_id
    cohort: active
    start: { table: t_catering_order, filter: status <> 'X' }
    back: { table: t_catering_order, filter: status <> 'X' }

overviews:
  stores:
    names: [经营概览, business overview]
    metrics: [revenue, orders, order_value, refund_amount, bad_review_rate]
    by: [region]

terms:
  - { names: [坪效], means: 营业额除以门店面积（平方米） }
  - { names: [人均消费], means: 堂食营业额除以就餐人数 }
  - { names: [数字人民币], means: pay_method 为 数字人民币、数币 或 e-CNY }
