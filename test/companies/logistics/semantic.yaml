tables:
  dim_hub: { names: [分拨中心表] }
  dim_route:
    joins: { from_hub_id: dim_hub.hub_id }
  dim_vehicle:
    joins: { carrier_id: dim_carrier.carrier_id }
  dim_staff:
    joins: { hub_id: dim_hub.hub_id }
  dim_shipper:
    description: 企业客户。KA/A为月结，B/C为现结；客户所属大区随负责销售
    filter: is_test = 0 AND is_deleted = 0
    joins: { sales_id: dim_staff.staff_id }
  t_contract:
    time: start_date
    joins: { shipper_id: dim_shipper.shipper_id }
  dwd_waybill:
    description: 运单明细，T+1
    time: created_at
    filter: is_test = 0 AND is_deleted = 0
    joins: { hub_id: dim_hub.hub_id, shipper_id: dim_shipper.shipper_id, product_code: dim_product.product_code }
    columns:
      status: { description: 10待揽收 20运输中 30派送中 40已签收 50已退回 90已取消 }
      freight_fen: { description: 运费，单位分 }
      shipper_id: { description: 散客为空 }
  dwd_trip:
    time: depart_time
    filter: status <> 'X'
    joins: { route_id: dim_route.route_id, vehicle_id: dim_vehicle.vehicle_id }
    columns:
      status: { description: A已到达 R在途 X取消 }
      driver_id: { description: 司机，对应 dim_staff.staff_id }
  t_fuel:
    description: 自营车加油流水，晚4天到数
    time: dt
    joins: { vehicle_id: dim_vehicle.vehicle_id }
  t_repair:
    time: repair_date
    joins: { vehicle_id: dim_vehicle.vehicle_id }
  dws_hub_sort_daily:
    time: dt
    joins: { hub_id: dim_hub.hub_id }
  dws_hub_backlog_daily:
    time: dt
    joins: { hub_id: dim_hub.hub_id }
  t_claim:
    time: filed_at
    filter: is_deleted = 0
    joins: { waybill_id: dwd_waybill.waybill_id }
    columns:
      status: { description: 0审核中 1已赔付 2已拒赔 }
  t_complaint:
    time: create_ts
    joins: { waybill_id: dwd_waybill.waybill_id }
  log_app_event:
    description: 线上寄件埋点，实时
    time: ts
    columns:
      event: { description: open打开 quote查运费 fill_address填地址 submit提交 pay支付 }
  t_invoice:
    time: invoice_date
    filter: status <> 9
    joins: { shipper_id: dim_shipper.shipper_id }
    columns:
      status: { description: 1未收款 2已收款 9作废 }
  t_receipt:
    time: pay_dt
    joins: { shipper_id: dim_shipper.shipper_id }
  dws_ar_month_end:
    time: snap_date
    joins: { shipper_id: dim_shipper.shipper_id }
  t_hub_target:
    time: month
    joins: { hub_id: dim_hub.hub_id }
  t_expense_budget: { time: ym }
  dws_expense_month: { time: month_start }

metrics:
  revenue:
    {
      names: [运费收入, 收入, 营收, 运费, revenue],
      table: dwd_waybill,
      sql: sum(freight_fen) / 100.0,
      filter: status <> 90,
      format: currency,
      unit: CNY,
    }
  waybills:
    { names: [票量, 单量, 运单量, 票数, waybills, shipments], table: dwd_waybill, sql: count(*), filter: status <> 90 }
  weight:
    { names: [货量, 计费重量, 重量, weight], table: dwd_waybill, sql: sum(weight_kg), filter: status <> 90, unit: kg }
  revenue_per_waybill:
    { names: [单票收入, 票均收入, revenue per waybill], formula: revenue / waybills, format: currency, unit: CNY }
  revenue_per_kg: { names: [公斤单价, revenue per kg], formula: revenue / weight, format: currency, unit: CNY }
  signed:
    {
      names: [签收量, 签收票数, delivered waybills],
      description: 按签收时间,
      table: dwd_waybill,
      sql: count(*),
      filter: status = 40,
      time: signed_at,
    }
  on_time_rate:
    {
      names: [准时率, 时效达成率, on-time rate],
      description: 按开单时间，只算已签收,
      table: dwd_waybill,
      sql: avg(1.0 - is_late),
      filter: status = 40,
      format: percent,
    }
  transit_hours:
    {
      names: [平均时效, 全程时长, transit time],
      table: dwd_waybill,
      sql: avg(transit_hours),
      filter: status = 40,
      unit: 小时,
    }
  returned: { names: [退回量, 退件量, returns], table: dwd_waybill, sql: count(*), filter: status = 50 }
  return_rate: { names: [退回率, 退件率, return rate], formula: returned / waybills, format: percent }
  cancelled: { names: [取消量, 取消单量, cancellations], table: dwd_waybill, sql: count(*), filter: status = 90 }
  active_shippers:
    {
      names: [发货客户数, 活跃客户数, active shippers],
      table: dwd_waybill,
      sql: count(DISTINCT shipper_id),
      filter: status <> 90,
    }
  new_shippers: { names: [新开客户数, 新客户数, new shippers], table: dim_shipper, sql: count(*), time: created_at }
  contract_amount:
    { names: [合同金额, 签约额, contract value], table: t_contract, sql: sum(amount), format: currency, unit: CNY }
  trips: { names: [车次, 发车数, trips], table: dwd_trip, sql: count(*) }
  km: { names: [行驶里程, 里程, mileage], table: dwd_trip, sql: sum(km), unit: km }
  trip_cost:
    { names: [运输成本, 运力成本, transport cost], table: dwd_trip, sql: sum(cost), format: currency, unit: CNY }
  cost_per_km: { names: [单公里成本, cost per km], formula: trip_cost / km, format: currency, unit: CNY }
  loaded: { names: [实载重量, loaded weight], table: dwd_trip, sql: sum(load_kg), unit: kg }
  capacity: { names: [核载重量, capacity], table: dwd_trip, sql: sum(capacity_kg), unit: kg }
  load_rate: { names: [装载率, 满载率, load factor], formula: loaded / capacity, format: percent }
  fuel_cost:
    { names: [油费, 燃油成本, fuel cost], table: t_fuel, sql: sum(amount_fen) / 100.0, format: currency, unit: CNY }
  repair_cost: { names: [维修费, 维保费用, repair cost], table: t_repair, sql: sum(cost), format: currency, unit: CNY }
  sorted: { names: [分拣量, 操作量, pieces sorted], table: dws_hub_sort_daily, sql: sum(sorted_pcs) }
  missort_rate:
    {
      names: [错分率, missort rate],
      table: dws_hub_sort_daily,
      sql: sum(missort_pcs) / sum(sorted_pcs),
      format: percent,
    }
  backlog: { names: [滞留件, 积压量, backlog], table: dws_hub_backlog_daily, sql: sum(backlog_pcs), overTime: last }
  claims: { names: [理赔单数, 理赔量, claims], table: t_claim, sql: count(*) }
  payout:
    {
      names: [赔付金额, 理赔金额, 赔款, claim payout],
      description: 按报案时间,
      table: t_claim,
      sql: sum(paid_amt),
      filter: status = 1,
      format: currency,
      unit: CNY,
    }
  payout_rate: { names: [赔付率, payout ratio], formula: payout / revenue, format: percent }
  complaints: { names: [投诉量, 投诉数, complaints], table: t_complaint, sql: count(*) }
  complaint_rate: { names: [投诉率, complaint rate], formula: complaints / waybills, format: percent }
  satisfaction: { names: [满意度, satisfaction], table: t_complaint, sql: avg(score) }
  app_users: { names: [线上活跃用户, 访问用户数, active users], table: log_app_event, sql: count(DISTINCT user_id) }
  invoiced:
    { names: [开票金额, 开票额, invoiced amount], table: t_invoice, sql: sum(amount), format: currency, unit: CNY }
  receipts:
    {
      names: [回款, 回款金额, collections],
      table: t_receipt,
      sql: sum(amount_fen) / 100.0,
      format: currency,
      unit: CNY,
    }
  receivables:
    {
      names: [应收余额, 应收账款, 应收, receivables, AR],
      table: dws_ar_month_end,
      sql: sum(balance),
      overTime: last,
      format: currency,
      unit: CNY,
    }
  overdue:
    {
      names: [逾期金额, 逾期应收, overdue amount],
      table: dws_ar_month_end,
      sql: sum(overdue),
      overTime: last,
      format: currency,
      unit: CNY,
    }
  overdue_rate: { names: [逾期率, overdue ratio], formula: overdue / receivables, format: percent }
  revenue_target:
    { names: [收入目标, revenue target], table: t_hub_target, sql: sum(revenue_target), format: currency, unit: CNY }
  waybill_target: { names: [票量目标, waybill target], table: t_hub_target, sql: sum(waybill_target) }
  attainment:
    { names: [收入完成率, 目标完成率, 达成率, target attainment], formula: revenue / revenue_target, format: percent }
  budget: { names: [费用预算, 预算, budget], table: t_expense_budget, sql: sum(budget), format: currency, unit: CNY }
  expenses:
    { names: [实际费用, 费用, expenses], table: dws_expense_month, sql: sum(amount), format: currency, unit: CNY }

dimensions:
  region:
    names: [大区, 区域, region]
    table: dim_hub
    sql: region
    values: { 华东: [East], 华南: [South], 华北: [North], 华中: [Central], 西部: [West] }
  hub: { names: [分拨中心, 分拨, 始发分拨, hub], table: dim_hub, sql: hub_name }
  dest_city: { names: [目的城市, 目的地, destination], table: dwd_waybill, sql: dest_city }
  product:
    names: [产品, product]
    table: dim_product
    sql: product_name
    values: { 次日达: [next-day], 标准: [标快, standard], 经济: [economy], 零担: [LTL], 冷链: [cold chain] }
  product_line: { names: [业务线, 板块, business line], table: dim_product, sql: product_line }
  channel: { names: [下单渠道, 渠道, channel], table: dwd_waybill, sql: channel }
  pay_type:
    names: [付款方式, 结算方式, payment type]
    table: dwd_waybill
    sql: pay_type
    values: { 1: [寄付, prepaid], 2: [到付, collect], 3: [月结, monthly account] }
  waybill_status:
    names: [运单状态, waybill status]
    table: dwd_waybill
    sql: status
    values: { 10: [待揽收], 20: [运输中], 30: [派送中], 40: [已签收], 50: [已退回], 90: [已取消] }
  campaign: { names: [活动, 营销活动, campaign], table: dwd_waybill, sql: campaign, values: { 双11: [双十一] } }
  shipper: { names: [客户, 货主, shipper, customer], table: dim_shipper, sql: shipper_name }
  industry: { names: [行业, 客户行业, industry], table: dim_shipper, sql: industry }
  level: { names: [客户等级, tier], table: dim_shipper, sql: level, values: { KA: [大客户, key accounts] } }
  salesperson: { names: [销售, 客户经理, salesperson], table: dim_staff, sql: staff_name }
  route: { names: [线路, route], table: dim_route, sql: route_name }
  route_type: { names: [线路类型, route type], table: dim_route, sql: route_type }
  vehicle_type:
    {
      names: [车型, vehicle type],
      table: dim_vehicle,
      sql: vehicle_type,
      values: { 9.6米: [9米6], 4.2米: [4米2], 17.5米: [17米5] },
    }
  vehicle: { names: [车辆, 车牌, vehicle], table: dim_vehicle, sql: plate_no }
  carrier: { names: [承运商, carrier], table: dim_carrier, sql: carrier_name, values: { 自营车队: [自营] } }
  fuel_supplier: { names: [油站, fuel supplier], table: t_fuel, sql: supplier }
  repair_type: { names: [维修类型, repair type], table: t_repair, sql: repair_type }
  claim_type: { names: [理赔类型, 理赔原因, claim type], table: t_claim, sql: claim_type }
  claim_status:
    { names: [理赔状态, claim status], table: t_claim, sql: status, values: { 0: [审核中], 1: [已赔付], 2: [已拒赔] } }
  complaint_type: { names: [投诉类型, 投诉原因, complaint type], table: t_complaint, sql: complaint_type }
  complaint_source: { names: [投诉来源, complaint source], table: t_complaint, sql: source }
  platform: { names: [平台, 终端, platform], table: log_app_event, sql: platform }
  receipt_method: { names: [回款方式, collection method], table: t_receipt, sql: method }
  aging: { names: [账龄, aging], table: dws_ar_month_end, sql: aging }
  expense_item: { names: [费用科目, 科目, expense item], table: dws_expense_month, sql: item }
  budget_item: { names: [预算科目, budget item], table: t_expense_budget, sql: item }

terms:
  - { names: [散客], means: 没有企业账号的寄件人，即 dwd_waybill.shipper_id 为空 }
  - { names: [在途件], means: 状态为运输中(20)或派送中(30)的运单 }
  - { names: [小程序], means: 12月7日起 channel 还会写成 微信小程序、WX小程序，三者是同一渠道 }
  - { names: [外协], means: 自营车队以外的承运商 }
  - { names: [寄件漏斗], means: log_app_event 中 open、quote、fill_address、submit、pay 各步的去重用户数 }
