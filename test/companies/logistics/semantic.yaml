tables:
  dim_hub:
    names: [分拨中心表]
    title: hub_name
    details: [hub_name, city, region, hub_level, area_sqm]
    columns:
      hub_level: { names: [分拨等级, hub level], values: { 1: [一级枢纽], 2: [二级分拨] } }
      area_sqm: { names: [面积, area], unit: ㎡ }
  dim_route:
    names: [线路, 班车线路, route]
    title: route_name
    details: [route_name, route_type, hub, distance_km]
    joins: { from_hub_id: dim_hub.hub_id }
    columns:
      distance_km: { names: [线路距离, 距离, distance], unit: km }
  dim_product:
    names: [产品, product]
    title: product_name
    details: [product_name, product_line, promise_hours]
    columns:
      promise_hours: { names: [承诺时效, promised hours], unit: 小时 }
  dim_carrier: { names: [承运商, carrier], title: carrier_name }
  dim_vehicle:
    names: [车辆, vehicle]
    title: plate_no
    details: [plate_no, vehicle_type, carrier, capacity_kg, buy_date, insurance_end]
    joins: { carrier_id: dim_carrier.carrier_id }
    columns:
      capacity_kg: { names: [核定载重, rated load], unit: kg }
      buy_date: { names: [购车日期, purchase date] }
      insurance_end: { names: [保险到期日, 保险到期, insurance expiry] }
  dim_staff:
    names: [员工, employee, staff]
    title: staff_name
    details: [staff_name, job, hub, hire_date, leave_date]
    joins: { hub_id: dim_hub.hub_id }
    columns:
      staff_name: { names: [姓名, name] }
      hire_date: { names: [入职日期, 入职, hire date] }
      leave_date: { names: [离职日期, 离职, leaving date], description: 在职为空 }
  dim_shipper:
    names: [客户, 货主, shipper, customer]
    description: 企业客户。KA/A为月结，B/C为现结；客户所属大区随负责销售
    filter: is_test = 0 AND is_deleted = 0
    title: shipper_name
    details: [shipper_name, level, industry, salesperson, region, created_at]
    joins: { sales_id: dim_staff.staff_id }
    columns:
      created_at: { names: [开户时间, 开户, opening date] }
  t_contract:
    names: [合同, contract]
    time: start_date
    title: contract_id
    details: [contract_id, shipper, start_date, end_date, amount, discount, credit_days]
    joins: { shipper_id: dim_shipper.shipper_id }
    columns:
      contract_id: { names: [合同号, contract number] }
      start_date: { names: [生效日期, 生效, start date] }
      end_date: { names: [到期日, 到期, expiry date, expiring], description: 含当天 }
      amount: { names: [金额, amount], format: currency, unit: CNY }
      discount: { names: [折扣, discount], description: 0.85为85折 }
      credit_days: { names: [账期, credit days], unit: 天 }
  dwd_waybill:
    names: [运单, waybill, shipment]
    description: 运单明细，T+1
    time: created_at
    filter: is_test = 0 AND is_deleted = 0
    title: waybill_no
    details: [waybill_no, created_at, shipper, hub, dest_city, product, status, freight_fen, weight_kg]
    joins: { hub_id: dim_hub.hub_id, shipper_id: dim_shipper.shipper_id, product_code: dim_product.product_code }
    columns:
      waybill_no: { names: [运单号, waybill number] }
      created_at: { names: [开单时间, 开单日期, booking date] }
      signed_at: { names: [签收时间, 签收日期, delivery date] }
      status:
        names: [状态, status]
        description: 10待揽收 20运输中 30派送中 40已签收 50已退回 90已取消
        values: { 10: [待揽收], 20: [运输中], 30: [派送中], 40: [已签收], 50: [已退回], 90: [已取消] }
      pay_type: { values: { 1: [寄付, prepaid], 2: [到付, collect], 3: [月结, monthly account] } }
      is_late: { names: [是否超时, lateness], description: 未签收为空, values: { 0: [准时, on time], 1: [超时, late] } }
      freight_fen: { names: [运费, 金额, freight], description: 运费，单位分, format: currency, unit: CNY, scale: 0.01 }
      insure_fen:
        {
          names: [保价费, insurance fee],
          description: 单位分，不计入运费收入,
          format: currency,
          unit: CNY,
          scale: 0.01,
        }
      weight_kg: { names: [计费重量, 重量, weight], unit: kg }
      transit_hours: { names: [全程时长, transit hours], unit: 小时 }
      shipper_id: { description: 散客为空 }
  dwd_trip:
    names: [车次, 班车, trip]
    time: depart_time
    filter: status <> 'X'
    title: trip_id
    details: [trip_id, depart_time, route, vehicle, carrier, status, load_kg, cost]
    joins: { route_id: dim_route.route_id, vehicle_id: dim_vehicle.vehicle_id }
    columns:
      trip_id: { names: [车次号, trip number] }
      depart_time: { names: [发车时间, departure time] }
      status:
        names: [状态, status]
        description: A已到达 R在途 X取消
        values: { A: [已到达, arrived], R: [在途, en route], X: [取消] }
      driver_id: { description: 司机，对应 dim_staff.staff_id }
      km: { names: [里程, distance], unit: km }
      load_kg: { names: [实载, load], unit: kg }
      capacity_kg: { names: [核载, rated load], unit: kg }
      cost: { names: [成本, cost], format: currency, unit: CNY }
  t_fuel:
    names: [加油记录, 加油流水, refuelling]
    description: 自营车加油流水，晚4天到数
    time: dt
    details: [dt, vehicle, fuel_supplier, litres, amount_fen]
    joins: { vehicle_id: dim_vehicle.vehicle_id }
    columns:
      dt: { names: [加油日期, refuelling date] }
      litres: { names: [升数, litres], unit: 升 }
      amount_fen: { names: [金额, amount], format: currency, unit: CNY, scale: 0.01 }
  t_repair:
    names: [维修单, 维修记录, repair]
    time: repair_date
    title: repair_id
    details: [repair_id, repair_date, vehicle, repair_type, cost]
    joins: { vehicle_id: dim_vehicle.vehicle_id }
    columns:
      repair_id: { names: [维修单号, repair number] }
      repair_date: { names: [维修日期, repair date] }
      cost: { names: [金额, amount], format: currency, unit: CNY }
  dws_hub_sort_daily:
    time: dt
    joins: { hub_id: dim_hub.hub_id }
  dws_hub_backlog_daily:
    time: dt
    joins: { hub_id: dim_hub.hub_id }
  t_claim:
    names: [理赔单, claim]
    time: filed_at
    filter: is_deleted = 0
    title: claim_id
    details: [claim_id, filed_at, dwd_waybill.waybill_no, shipper, claim_type, status, paid_amt, asked_amt]
    joins: { waybill_id: dwd_waybill.waybill_id }
    columns:
      claim_id: { names: [理赔单号, claim number] }
      filed_at: { names: [报案时间, filing date] }
      status:
        names: [状态, status]
        description: 0审核中 1已赔付 2已拒赔
        values: { 0: [审核中], 1: [已赔付], 2: [已拒赔] }
      asked_amt: { names: [索赔金额, amount claimed], format: currency, unit: CNY }
      paid_amt: { names: [赔付金额, amount paid], format: currency, unit: CNY }
  t_complaint:
    names: [投诉工单, 投诉, complaint]
    time: create_ts
    title: ticket_id
    details: [ticket_id, create_ts, dwd_waybill.waybill_no, shipper, complaint_type, complaint_source, is_closed, score]
    joins: { waybill_id: dwd_waybill.waybill_id }
    columns:
      ticket_id: { names: [工单号, ticket number] }
      create_ts: { names: [投诉时间, complaint date] }
      is_closed: { names: [结案状态, case status], values: { 0: [未结案, unresolved], 1: [已结案, resolved] } }
      score: { names: [回访评分, 评分, score], description: 1-5，未回访为空 }
  log_app_event:
    description: 线上寄件埋点，实时
    time: ts
    columns:
      event:
        description: open打开 quote查运费 fill_address填地址 submit提交 pay支付
        values: { open: [打开], quote: [查运费], fill_address: [填地址], submit: [提交], pay: [支付] }
  t_invoice:
    names: [发票, invoice]
    time: invoice_date
    filter: status <> 9
    title: invoice_id
    details: [invoice_id, shipper, bill_month, invoice_date, due_date, amount, status]
    joins: { shipper_id: dim_shipper.shipper_id }
    columns:
      invoice_id: { names: [发票号, invoice number] }
      bill_month: { names: [账单月, billing month] }
      invoice_date: { names: [开票日期, invoice date] }
      due_date: { names: [到期日, 到期, due date, due] }
      amount: { names: [金额, amount], format: currency, unit: CNY }
      status:
        names: [状态, status]
        description: 1未收款 2已收款 9作废
        values: { 1: [未收款, unpaid], 2: [已收款, paid], 9: [作废, void] }
  t_receipt:
    names: [回款流水, 回款记录, receipt]
    time: pay_dt
    details: [pay_dt, shipper, invoice_id, receipt_method, amount_fen]
    joins: { shipper_id: dim_shipper.shipper_id }
    columns:
      pay_dt: { names: [回款日期, payment date] }
      invoice_id: { names: [发票号, invoice number] }
      amount_fen: { names: [金额, amount], format: currency, unit: CNY, scale: 0.01 }
  dws_ar_month_end:
    time: snap_date
    details: [snap_date, shipper, invoice_id, aging, balance, overdue]
    joins: { shipper_id: dim_shipper.shipper_id }
    columns:
      balance: { format: currency, unit: CNY }
      overdue: { format: currency, unit: CNY }
  t_hub_target:
    time: month
    covers: month
    joins: { hub_id: dim_hub.hub_id }
  t_expense_budget: { time: ym, covers: month }
  dws_expense_month: { time: month_start, covers: month }

metrics:
  revenue:
    {
      names: [运费收入, 收入, 营收, 运费, revenue],
      table: dwd_waybill,
      sql: sum(freight_fen) / 100.0,
      filter: status <> 90,
      format: currency,
      unit: CNY,
      target: revenue_target,
      explainBy: [hub, product, channel, industry, level, shipper],
      better: higher,
    }
  waybills:
    {
      names: [票量, 单量, 运单量, 票数, waybills, shipments],
      table: dwd_waybill,
      sql: count(*),
      filter: status <> 90,
      target: waybill_target,
      explainBy: [hub, product, channel, industry, level, shipper],
      better: higher,
    }
  weight:
    {
      names: [货量, 计费重量, 重量, weight],
      table: dwd_waybill,
      sql: sum(weight_kg),
      filter: status <> 90,
      unit: kg,
      better: higher,
    }
  revenue_per_waybill:
    {
      names: [单票收入, 票均收入, revenue per waybill],
      formula: revenue / waybills,
      format: currency,
      unit: CNY,
      better: higher,
    }
  revenue_per_kg:
    { names: [公斤单价, revenue per kg], formula: revenue / weight, format: currency, unit: CNY, better: higher }
  signed:
    {
      names: [签收量, 签收票数, delivered waybills],
      description: 按签收时间,
      table: dwd_waybill,
      sql: count(*),
      filter: status = 40,
      time: signed_at,
      better: higher,
    }
  on_time_rate:
    {
      names: [准时率, 时效达成率, on-time rate],
      description: 按开单时间，只算已签收,
      table: dwd_waybill,
      sql: avg(1.0 - is_late),
      filter: status = 40,
      format: percent,
      better: higher,
    }
  transit_hours:
    {
      names: [平均时效, 全程时长, transit time],
      table: dwd_waybill,
      sql: avg(transit_hours),
      filter: status = 40,
      unit: 小时,
      better: lower,
    }
  returned: { names: [退回量, 退件量, returns], table: dwd_waybill, sql: count(*), filter: status = 50, better: lower }
  return_rate: { names: [退回率, 退件率, return rate], formula: returned / waybills, format: percent, better: lower }
  cancelled:
    { names: [取消量, 取消单量, cancellations], table: dwd_waybill, sql: count(*), filter: status = 90, better: lower }
  active_shippers:
    {
      names: [发货客户数, 活跃客户数, active shippers],
      table: dwd_waybill,
      sql: count(DISTINCT shipper_id),
      filter: status <> 90,
      better: higher,
    }
  new_shippers:
    { names: [新开客户数, 新客户数, new shippers], table: dim_shipper, sql: count(*), time: created_at, better: higher }
  contract_amount:
    {
      names: [合同金额, 签约额, contract value],
      table: t_contract,
      sql: sum(amount),
      format: currency,
      unit: CNY,
      better: higher,
    }
  trips: { names: [车次, 发车数, trips], table: dwd_trip, sql: count(*) }
  km: { names: [行驶里程, 里程, mileage], table: dwd_trip, sql: sum(km), unit: km }
  trip_cost:
    {
      names: [运输成本, 运力成本, transport cost],
      table: dwd_trip,
      sql: sum(cost),
      format: currency,
      unit: CNY,
      better: lower,
    }
  cost_per_km: { names: [单公里成本, cost per km], formula: trip_cost / km, format: currency, unit: CNY, better: lower }
  loaded: { names: [实载重量, loaded weight], table: dwd_trip, sql: sum(load_kg), unit: kg }
  capacity: { names: [核载重量, capacity], table: dwd_trip, sql: sum(capacity_kg), unit: kg }
  load_rate: { names: [装载率, 满载率, load factor], formula: loaded / capacity, format: percent, better: higher }
  fuel_cost:
    {
      names: [油费, 燃油成本, fuel cost],
      table: t_fuel,
      sql: sum(amount_fen) / 100.0,
      format: currency,
      unit: CNY,
      better: lower,
    }
  repair_cost:
    {
      names: [维修费, 维保费用, repair cost],
      table: t_repair,
      sql: sum(cost),
      format: currency,
      unit: CNY,
      better: lower,
    }
  sorted: { names: [分拣量, 操作量, pieces sorted], table: dws_hub_sort_daily, sql: sum(sorted_pcs) }
  missort_rate:
    {
      names: [错分率, missort rate],
      table: dws_hub_sort_daily,
      sql: sum(missort_pcs) / sum(sorted_pcs),
      format: percent,
      better: lower,
    }
  backlog:
    {
      names: [滞留件, 积压量, backlog],
      table: dws_hub_backlog_daily,
      sql: sum(backlog_pcs),
      overTime: last,
      better: lower,
    }
  claims: { names: [理赔单数, 理赔量, claims], table: t_claim, sql: count(*), better: lower }
  payout:
    {
      names: [赔付金额, 理赔金额, 赔款, claim payout],
      description: 按报案时间,
      table: t_claim,
      sql: sum(paid_amt),
      filter: status = 1,
      format: currency,
      unit: CNY,
      better: lower,
    }
  payout_rate: { names: [赔付率, payout ratio], formula: payout / revenue, format: percent, better: lower }
  complaints: { names: [投诉量, 投诉数, complaints], table: t_complaint, sql: count(*), better: lower }
  complaint_rate: { names: [投诉率, complaint rate], formula: complaints / waybills, format: percent, better: lower }
  satisfaction: { names: [满意度, satisfaction], table: t_complaint, sql: avg(score), better: higher }
  app_users:
    {
      names: [线上活跃用户, 访问用户数, active users],
      table: log_app_event,
      sql: count(DISTINCT user_id),
      better: higher,
    }
  invoiced:
    { names: [开票金额, 开票额, invoiced amount], table: t_invoice, sql: sum(amount), format: currency, unit: CNY }
  receipts:
    {
      names: [回款, 回款金额, collections],
      table: t_receipt,
      sql: sum(amount_fen) / 100.0,
      format: currency,
      unit: CNY,
      better: higher,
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
      better: lower,
    }
  overdue_rate: { names: [逾期率, overdue ratio], formula: overdue / receivables, format: percent, better: lower }
  revenue_target:
    { names: [收入目标, revenue target], table: t_hub_target, sql: sum(revenue_target), format: currency, unit: CNY }
  waybill_target: { names: [票量目标, waybill target], table: t_hub_target, sql: sum(waybill_target) }
  attainment:
    {
      names: [收入完成率, 目标完成率, 达成率, target attainment],
      formula: revenue / revenue_target,
      format: percent,
      better: higher,
    }
  budget: { names: [费用预算, 预算, budget], table: t_expense_budget, sql: sum(budget), format: currency, unit: CNY }
  expenses:
    {
      names: [实际费用, 费用, expenses],
      table: dws_expense_month,
      sql: sum(amount),
      format: currency,
      unit: CNY,
      target: budget,
      better: lower,
    }
  median_transit:
    {
      names: [时效中位数, 全程时长中位数, median transit time],
      table: dwd_waybill,
      sql: median(transit_hours),
      filter: status = 40,
      unit: 小时,
      better: lower,
    }
  p90_transit:
    {
      names: [P90时效, 时效P90, 90分位时效, p90 transit time],
      table: dwd_waybill,
      sql: "percentile(transit_hours, 0.9)",
      filter: status = 40,
      unit: 小时,
      better: lower,
    }
  median_freight:
    {
      names: [运费中位数, 单票运费中位数, median freight],
      table: dwd_waybill,
      sql: median(freight_fen) / 100.0,
      filter: status <> 90,
      format: currency,
      unit: CNY,
    }
  median_weight:
    { names: [重量中位数, median weight], table: dwd_waybill, sql: median(weight_kg), filter: status <> 90, unit: kg }
  median_payout:
    {
      names: [赔付金额中位数, 赔款中位数, median payout],
      table: t_claim,
      sql: median(paid_amt),
      filter: status = 1,
      format: currency,
      unit: CNY,
      better: lower,
    }
  daily_waybills:
    {
      names: [日均票量, 日均单量, average daily waybills],
      table: dwd_waybill,
      sql: count(*),
      filter: status <> 90,
      overTime: average,
      better: higher,
    }
  daily_shippers:
    {
      names: [日均发货客户数, daily active shippers],
      table: dwd_waybill,
      sql: count(DISTINCT shipper_id),
      filter: status <> 90,
      overTime: average,
      better: higher,
    }
  dau:
    {
      names: [日活, 日活跃用户, DAU, daily active users],
      table: log_app_event,
      sql: count(DISTINCT user_id),
      overTime: average,
      better: higher,
    }
  undelivered:
    {
      names: [未签收票量, 未签收件, undelivered waybills],
      description: 期末已开单未签收，含待揽收，不含退回和取消,
      table: dwd_waybill,
      sql: count(*),
      filter: "status NOT IN (50, 90)",
      between: [created_at, signed_at],
    }
  active_contracts:
    {
      names: [有效合同数, 在约合同数, 生效中的合同数, active contracts],
      table: t_contract,
      sql: count(*),
      between: [start_date, end_date],
      includesEnd: true,
      better: higher,
    }
  active_contract_amount:
    {
      names: [有效合同金额, 在约合同金额, active contract value],
      table: t_contract,
      sql: sum(amount),
      between: [start_date, end_date],
      includesEnd: true,
      format: currency,
      unit: CNY,
      better: higher,
    }
  total_shippers:
    {
      names: [累计客户数, 客户总数, total shippers],
      table: dim_shipper,
      sql: count(*),
      between: [created_at],
      better: higher,
    }
  headcount:
    {
      names: [在职人数, 员工人数, 员工数, headcount],
      table: dim_staff,
      sql: count(*),
      between: [hire_date, leave_date],
    }
  hires: { names: [入职人数, new hires], table: dim_staff, sql: count(*), time: hire_date }
  leavers:
    {
      names: [离职人数, leavers],
      table: dim_staff,
      sql: count(*),
      filter: leave_date IS NOT NULL,
      time: leave_date,
      better: lower,
    }
  fleet:
    {
      names: [车辆数, 车辆总数, fleet size],
      description: 含外协车辆,
      table: dim_vehicle,
      sql: count(*),
      between: [buy_date],
    }
  repeat_shippers:
    {
      names: [复购客户数, 重复发货客户数, repeat shippers],
      description: 期内发货两票及以上的企业客户,
      table: dwd_waybill,
      per: shipper_id,
      sql: count(*),
      having: ">= 2",
      filter: status <> 90 AND shipper_id IS NOT NULL,
      better: higher,
    }
  repeat_rate:
    {
      names: [复购率, 客户复购率, repeat rate],
      formula: repeat_shippers / active_shippers,
      format: percent,
      better: higher,
    }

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
  salesperson: { names: [销售, 客户经理, salesperson], table: dim_staff, sql: staff_name, person: email }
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
  job: { names: [岗位, job], table: dim_staff, sql: job }
  shipper_type:
    {
      names: [新老客户, new or returning],
      description: 按2024年11月以来的首次发货,
      table: dwd_waybill,
      firstTime: shipper_id,
      filter: status <> 90,
    }

# 双11、618 等单说时是运单上的活动标记（campaign）；加“期间”才是这段日期的全部业务。
periods:
  double_11: { names: [双11期间, 双十一期间, Double 11 period], from: 11-01, to: 11-12 }
  mid_year_sale: { names: [618期间, 618 period], from: 06-10, to: 06-20 }
  new_year_sale: { names: [年货节期间, New Year sale period], from: 01-08, to: 01-20 }
  back_to_school: { names: [开学季期间, back-to-school period], from: 09-01, to: 09-07 }
  spring_festival: { names: [春节, 春节假期, Spring Festival], dates: { 2025: [01-28, 02-04], 2026: [02-15, 02-23] } }

funnels:
  shipping:
    names: [寄件漏斗, 线上寄件漏斗, 下单漏斗, shipping funnel]
    who: user_id
    steps:
      - { names: [打开, open], table: log_app_event, filter: event = 'open' }
      - { names: [查运费, 询价, quote], table: log_app_event, filter: event = 'quote' }
      - { names: [填地址, 填写地址, address], table: log_app_event, filter: event = 'fill_address' }
      - { names: [提交, 提交订单, submit], table: log_app_event, filter: event = 'submit' }
      - { names: [支付, pay], table: log_app_event, filter: event = 'pay' }

retention:
  app_users:
    names: [留存, 用户留存, 线上用户留存, retention, user retention]
    start: { table: log_app_event, who: user_id }
    back: { table: log_app_event, who: user_id }
  shippers:
    names: [客户留存, 发货留存, shipper retention, customer retention]
    start: { table: dwd_waybill, who: shipper_id, filter: status <> 90 AND shipper_id IS NOT NULL }
    back: { table: dwd_waybill, who: shipper_id, filter: status <> 90 }

overviews:
  business:
    names: [经营概览, 经营情况, business overview]
    metrics:
      [revenue, waybills, revenue_per_waybill, active_shippers, on_time_rate, load_rate, complaint_rate, payout_rate]
    by: [region, product]
  operations:
    names: [运营概览, operations overview]
    metrics: [trips, load_rate, cost_per_km, sorted, missort_rate, backlog, on_time_rate]
    by: [region]
  finance:
    names: [财务概览, finance overview]
    metrics: [revenue, invoiced, receipts, receivables, overdue_rate, expenses]
    by: [region]

terms:
  - { names: [散客], means: 没有企业账号的寄件人，即 dwd_waybill.shipper_id 为空 }
  - { names: [在途件], means: 状态为运输中(20)或派送中(30)的运单 }
  - { names: [小程序], means: 12月7日起 channel 还会写成 微信小程序、WX小程序，三者是同一渠道 }
  - { names: [外协], means: 自营车队以外的承运商 }
  - { names: [寄件漏斗], means: log_app_event 中 open、quote、fill_address、submit、pay 各步的去重用户数 }
