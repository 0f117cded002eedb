tables:
  dim_clinic:
    description: 培训测试店的数据一律不计
    filter: is_test = 0
    title: clinic_name
    details: [clinic_name, city, region, chair_cnt, open_date]
    columns:
      chair_cnt: { names: [牙椅数, chairs] }
      open_date: { names: [开业日期, opening date] }
  dim_doctor:
    names: [医生名册, doctor directory]
    description: quit_dt 为空表示在职。医生只在所属门店出诊
    joins: { home_clinic: dim_clinic.clinic_id }
    title: doc_name
    details: [doc_name, clinic, department, grade, join_dt]
    columns:
      join_dt: { names: [入职日期, 入职, joined] }
      quit_dt: { names: [离职日期, 离职, left] }
  hr_employee:
    names: [员工, employee]
    description: 不含医生。left_on 为空表示在职
    joins: { org_id: dim_clinic.clinic_id }
    title: emp_name
  crm_lead:
    description: 实时。deleted = 1 是合并掉的重复线索
    time: gmt_create
    filter: deleted = 0
    joins: { source_id: dim_channel.id, shop_id: dim_clinic.clinic_id, owner_no: hr_employee.emp_no }
  his_patient:
    names: [患者, patient]
    description: 首次预约或到店时建档，建档不等于到诊
    time: file_date
    joins: { file_clinic: dim_clinic.clinic_id, src_channel: dim_channel.id }
    title: mrn
    details: [mrn, pat_name, gender, file_date, clinic, channel]
    columns:
      mrn: { names: [病历号, record number] }
      pat_name: { sensitive: true }
      mobile: { sensitive: true }
  his_appointment:
    names: [预约单, appointment]
    description: 实时，含未来的预约。默认按预约的就诊时间统计
    time: appt_time
    joins: { pid: his_patient.pid, clinic_id: dim_clinic.clinic_id, doc_id: dim_doctor.doc_id }
    details: [appt_id, appt_time, clinic, doctor, appointment_status]
    columns:
      created_at: { names: [下单时间, 预约创建时间, booking date] }
      lead_id: { description: 线索转来的首次预约才有，对应 crm_lead.id }
  his_visit:
    description: 实时，一行一次到诊
    time: checkin_at
    joins: { patient_id: his_patient.pid, clinic_id: dim_clinic.clinic_id, doctor_id: dim_doctor.doc_id }
  fin_invoice:
    names: [账单, invoice]
    description: T+1，金额单位分。门店、医生和患者取自 his_visit
    time: bill_dt
    storage: yyyymmdd
    filter: inv_status <> 9
    joins: { visit_id: his_visit.visit_id }
    title: inv_no
    details: [inv_no, bill_dt, clinic, doctor, net_amt, inv_status]
    columns:
      inv_no: { names: [账单号, invoice number] }
      net_amt: { names: [金额, amount], format: currency, unit: CNY, scale: 0.01 }
      deferred_amt: { names: [尾款, deferred amount], format: currency, unit: CNY, scale: 0.01 }
      cleared_on: { names: [付清日期, cleared date] }
      inv_status: { values: { 1: [已结清, settled], 2: [欠费, unpaid], 9: [作废, void] } }
  his_treatment_line:
    description: 账单明细，amount_cent 合计等于账单的 net_amt
    time: fin_invoice.bill_dt
    storage: yyyymmdd
    joins: { bill_id: fin_invoice.inv_id, item_code: dim_item.item_code }
  fin_payment:
    description: 只有患者自付部分，保险回款在 ins_claim
    time: paid_ts
    storage: epoch
    filter: ok = 1
    joins: { inv_id: fin_invoice.inv_id }
  fin_refund:
    names: [退费单, refund request]
    description: 金额单位元。只有 DONE 的才有 refund_date
    time: refund_date
    joins: { invoice_id: fin_invoice.inv_id }
    title: refund_no
    details: [refund_no, apply_date, clinic, refund_amt, refund_reason, state]
    columns:
      apply_date: { names: [申请日期, request date] }
      refund_amt: { names: [金额, amount], format: currency, unit: CNY }
      state: { values: { DONE: [已退款, refunded], PENDING: [待审批, pending], REJECTED: [已驳回, turned down] } }
  ins_claim:
    names: [理赔单, claim]
    description: 金额单位元
    time: submit_date
    joins: { inv_id: fin_invoice.inv_id, payer_id: ins_payer.payer_id }
    title: claim_no
    details: [claim_no, submit_date, insurer, clinic, claim_amt, claim_status]
    columns:
      close_date: { names: [结案日期, closing date] }
      claim_amt: { names: [金额, amount], format: currency, unit: CNY }
  mbr_card:
    names: [会员卡, membership card]
    time: valid_from
    filter: del_flag = 'N'
    joins: { pid: his_patient.pid, sold_at_clinic: dim_clinic.clinic_id }
    title: card_no
    details: [card_no, tier, clinic, valid_from, valid_to]
    columns:
      valid_to: { names: [到期日, 到期, expiring] }
  ods_review:
    names: [评价, review]
    time: post_time
    filter: is_del = 0
    joins: { visit_id: his_visit.visit_id }
    details: [id, post_time, clinic, doctor, stars, review_topic]
    columns:
      stars: { names: [星级, stars] }
      replied: { values: { 0: [未回复, unanswered], 1: [已回复, answered] } }
  hr_roster:
    description: shift FULL 全天，HALF 半天，LEAVE 请假。含未来排班
    time: work_dt
    storage: yyyymmdd
    joins: { doc_id: dim_doctor.doc_id, clinic_id: dim_clinic.clinic_id }
  scm_stock_snap:
    description: 当月每日快照，往月只有月末
    time: snap_date
    joins: { wh_id: dim_clinic.clinic_id, sku: scm_material.sku }
  scm_issue: { time: biz_date, joins: { wh_id: dim_clinic.clinic_id, sku: scm_material.sku } }
  mkt_ad_daily:
    description: T+2，总部统一投放，不分门店
    time: ds
    storage: yyyymmdd
    joins: { channel_id: dim_channel.id }
  fin_cost_month: { time: period, storage: yyyymm, joins: { clinic_id: dim_clinic.clinic_id } }
  plan_clinic_target: { time: ym, joins: { clinic_id: dim_clinic.clinic_id } }
  plan_ad_budget: { time: budget_month, covers: month, joins: { channel_id: dim_channel.id } }

metrics:
  revenue:
    names: [营收, 收入, 营业额, 业绩, revenue, sales]
    description: 未作废账单的折后金额，按开单日，含保险承担部分，不扣退费，不含会员卡费
    table: fin_invoice
    sql: sum(net_amt) / 100
    format: currency
    unit: CNY
    target: revenue_target
    alsoFrom: [item_revenue]
    explainBy: [clinic, category, channel, visit_type]
  item_revenue: { table: his_treatment_line, sql: sum(amount_cent) / 100, format: currency, unit: CNY }
  revenue_target:
    {
      names: [营收目标, 业绩目标, revenue target],
      table: plan_clinic_target,
      sql: sum(revenue_wan) * 10000,
      format: currency,
      unit: CNY,
    }
  net_revenue: { names: [净收入, net revenue], formula: revenue - refunds, format: currency, unit: CNY }
  list_amount:
    { names: [原价金额, gross billings], table: fin_invoice, sql: sum(gross_amt) / 100, format: currency, unit: CNY }
  discounts:
    {
      names: [优惠金额, 折扣金额, discounts],
      table: fin_invoice,
      sql: sum(disc_amt) / 100,
      format: currency,
      unit: CNY,
    }
  discount_rate: { names: [折扣率, discount rate], formula: discounts / list_amount, format: percent, better: lower }
  invoices: { names: [账单数, 开单数, invoices], table: fin_invoice, sql: count(*) }
  average_bill:
    { names: [客单价, average bill, average ticket], formula: revenue / invoices, format: currency, unit: CNY }
  treatments: { names: [项目数量, 治疗量, treatments, procedures], table: his_treatment_line, sql: sum(qty) }
  collections:
    names: [实收, 收款, collections, cash collected]
    description: 患者支付成功的金额，按支付时间，不含保险回款
    table: fin_payment
    sql: sum(pay_fen) / 100
    format: currency
    unit: CNY
  patient_receivables:
    names: [患者欠费, 未收尾款, patient receivables]
    table: fin_invoice
    sql: sum(deferred_amt) / 100
    between: [bill_dt, cleared_on]
    format: currency
    unit: CNY
  refunds:
    names: [退费金额, 退费, 退款, refunds]
    table: fin_refund
    sql: sum(refund_amt)
    filter: state = 'DONE'
    format: currency
    unit: CNY
    better: lower
  refund_count: { names: [退费笔数, refund count], table: fin_refund, sql: count(*), filter: state = 'DONE' }
  refund_rate: { names: [退费率, refund rate], formula: refunds / revenue, format: percent, better: lower }

  visits: { names: [就诊人次, 门诊量, 接诊量, 到诊量, visits], table: his_visit, sql: count(*) }
  patients_seen: { names: [就诊人数, 患者数, patients seen], table: his_visit, sql: count(distinct patient_id) }
  new_patients:
    names: [初诊人数, 初诊量, 新患者, 新客, new patients]
    table: his_visit
    sql: count(case when visit_type = 1 then 1 end)
    target: new_patient_target
  new_patient_target: { names: [初诊目标, new patient target], table: plan_clinic_target, sql: sum(new_patient_goal) }
  return_visits: { names: [复诊人次, return visits], table: his_visit, sql: count(case when visit_type = 2 then 1 end) }
  return_share: { names: [复诊率, 复诊占比, return visit rate], formula: return_visits / visits, format: percent }
  wait:
    {
      names: [平均等待时间, 候诊时间, average wait, waiting time],
      table: his_visit,
      sql: avg(wait_min),
      unit: min,
      better: lower,
    }
  registrations: { names: [建档数, registrations], table: his_patient, sql: count(*) }
  appointments:
    { names: [预约量, 预约数, appointments, bookings], description: 含已取消的, table: his_appointment, sql: count(*) }
  attended: { names: [预约到诊数, attended appointments], table: his_appointment, sql: count(*), filter: status = 2 }
  cancellations:
    {
      names: [取消预约数, 取消量, cancellations],
      table: his_appointment,
      sql: count(*),
      filter: status = 3,
      better: lower,
    }
  no_shows: { names: [爽约数, no-shows], table: his_appointment, sql: count(*), filter: status = 4, better: lower }
  no_show_rate:
    { names: [爽约率, no-show rate], formula: no_shows / (attended + no_shows), format: percent, better: lower }
  cancellation_rate:
    { names: [取消率, cancellation rate], formula: cancellations / appointments, format: percent, better: lower }

  leads: { names: [线索量, 线索, 客资, leads], table: crm_lead, sql: count(*) }
  booked_leads: { names: [已预约线索, booked leads], table: crm_lead, sql: count(*), filter: stage = 30 }
  lead_conversion:
    { names: [线索转化率, 线索预约率, lead conversion rate], formula: booked_leads / leads, format: percent }
  reply_time:
    { names: [首次响应时长, first response time], table: crm_lead, sql: avg(first_reply_min), unit: min, better: lower }
  ad_spend:
    names: [投放费用, 广告费, 投放, ad spend, marketing spend]
    table: mkt_ad_daily
    sql: sum(cost) / 100
    format: currency
    unit: CNY
    target: ad_budget
    better: lower
  ad_budget: { names: [投放预算, ad budget], table: plan_ad_budget, sql: sum(budget), format: currency, unit: CNY }
  impressions: { names: [曝光量, impressions], table: mkt_ad_daily, sql: sum(impressions) }
  clicks: { names: [点击量, clicks], table: mkt_ad_daily, sql: sum(clicks) }
  click_rate: { names: [点击率, CTR], formula: clicks / impressions, format: percent }
  paid_leads: { names: [付费线索, paid leads], table: crm_lead, sql: count(*), filter: dim_channel.kind = '付费' }
  cost_per_lead:
    {
      names: [线索成本, cost per lead, CPL],
      formula: ad_spend / paid_leads,
      format: currency,
      unit: CNY,
      better: lower,
    }

  claims: { names: [理赔单数, claims], table: ins_claim, sql: count(*) }
  claimed: { names: [理赔申请金额, claimed amount], table: ins_claim, sql: sum(claim_amt), format: currency, unit: CNY }
  paid_claims: { names: [已赔付单数, paid claims], table: ins_claim, sql: count(*), filter: sts = 'P' }
  denied_claims: { names: [拒赔单数, denied claims], table: ins_claim, sql: count(*), filter: sts = 'R', better: lower }
  denial_rate:
    names: [拒赔率, denial rate, claim rejection rate]
    description: 按提交日期，只算已有结果的理赔单
    formula: denied_claims / (paid_claims + denied_claims)
    format: percent
    better: lower
  insurance_receipts:
    {
      names: [保险回款, insurance receipts],
      table: ins_claim,
      sql: sum(paid_amt),
      time: close_date,
      format: currency,
      unit: CNY,
    }
  insurance_receivables:
    names: [保险应收, 保险未回款, insurance receivables, outstanding claims]
    table: ins_claim
    sql: sum(claim_amt)
    between: [submit_date, close_date]
    format: currency
    unit: CNY
  receivables:
    {
      names: [应收账款, receivables, AR],
      formula: patient_receivables + insurance_receivables,
      format: currency,
      unit: CNY,
    }

  cards_sold: { names: [办卡数, 新增会员, cards sold, new members], table: mbr_card, sql: count(*) }
  card_fees: { names: [会员卡收入, 卡费, membership fees], table: mbr_card, sql: sum(fee), format: currency, unit: CNY }
  members:
    names: [有效会员数, 会员数, active members, members]
    table: mbr_card
    sql: count(*)
    between: [valid_from, valid_to]
    includesEnd: true
  reviews: { names: [评价数, reviews], table: ods_review, sql: count(*) }
  rating: { names: [评分, 平均评分, rating], table: ods_review, sql: avg(stars), better: higher }
  bad_reviews:
    {
      names: [差评数, 差评, bad reviews, negative reviews],
      table: ods_review,
      sql: count(*),
      filter: stars <= 2,
      better: lower,
    }
  bad_review_rate: { names: [差评率, bad review rate], formula: bad_reviews / reviews, format: percent, better: lower }

  doctors:
    { names: [在职医生数, 医生人数, doctor headcount], table: dim_doctor, sql: count(*), between: [join_dt, quit_dt] }
  rostered_hours: { names: [排班工时, 出诊时长, rostered hours], table: hr_roster, sql: sum(hours) }
  leave_days: { names: [请假天数, leave days], table: hr_roster, sql: count(*), filter: shift = 'LEAVE' }
  stock_value:
    {
      names: [库存金额, stock value, inventory value],
      table: scm_stock_snap,
      sql: sum(stock_value),
      overTime: last,
      format: currency,
      unit: CNY,
    }
  stock: { names: [库存数量, 库存, stock on hand], table: scm_stock_snap, sql: sum(on_hand), overTime: last }
  supply_cost:
    names: [耗材成本, 耗材领用金额, supply cost, consumables cost]
    table: scm_issue
    sql: sum(cost_amt)
    filter: issue_type = 1
    format: currency
    unit: CNY
    better: lower
  scrap:
    {
      names: [报废金额, scrapped supplies],
      table: scm_issue,
      sql: sum(cost_amt),
      filter: issue_type = 2,
      format: currency,
      unit: CNY,
    }
  supply_ratio:
    { names: [耗材占比, 耗占比, supply cost ratio], formula: supply_cost / revenue, format: percent, better: lower }
  opex:
    {
      names: [门店费用, 运营费用, operating expenses, opex],
      table: fin_cost_month,
      sql: sum(amt),
      format: currency,
      unit: CNY,
      better: lower,
    }
  clinic_profit:
    names: [门店利润, 利润, clinic profit, profit]
    description: 不含总部的投放费用
    formula: revenue - refunds - supply_cost - opex
    format: currency
    unit: CNY

dimensions:
  clinic:
    names: [门店, 诊所, 院区, clinic, branch]
    table: dim_clinic
    sql: clinic_name
    values:
      上海静安店: [静安, 静安店, Jing'an]
      上海浦东店: [浦东, 浦东店, Pudong]
      杭州西湖店: [西湖, 西湖店, West Lake]
      北京朝阳店: [朝阳, 朝阳店, Chaoyang]
      北京海淀店: [海淀, 海淀店, Haidian]
      深圳南山店: [南山, 南山店, Nanshan]
      广州天河店: [天河, 天河店, Tianhe]
      成都高新店: [高新, 高新店, Gaoxin]
  city:
    names: [城市, city]
    table: dim_clinic
    sql: city
    values:
      { 上海: [Shanghai], 杭州: [Hangzhou], 北京: [Beijing], 深圳: [Shenzhen], 广州: [Guangzhou], 成都: [Chengdu] }
  region:
    {
      names: [区域, 大区, region],
      table: dim_clinic,
      sql: region,
      values: { 华东: [East], 华北: [North], 华南: [South], 西南: [Southwest] },
    }
  doctor: { names: [医生, doctor], table: dim_doctor, sql: doc_name }
  grade: { names: [职称, doctor grade], table: dim_doctor, sql: grade }
  department:
    {
      names: [科室, department],
      table: dim_doctor,
      sql: dept,
      values: { D: [口腔, 口腔科, 牙科, dental], E: [眼科, eye] },
    }
  item:
    names: [项目, treatment]
    table: dim_item
    sql: item_name
    values:
      {
        超声洁牙: [洗牙, scaling],
        根管治疗: [根管, root canal],
        隐形矫正: [clear aligners],
        角膜塑形镜: [OK镜, ortho-k],
        全飞秒: [SMILE],
      }
  category:
    names: [项目类别, 品类, treatment category, category]
    table: dim_item
    sql: category
    values:
      基础口腔: [general dentistry]
      儿童齿科: [儿牙, paediatric dentistry]
      修复美白: [cosmetic]
      种植: [implants]
      正畸: [orthodontics]
      视光: [optometry]
      眼病: [eye disease]
      屈光手术: [屈光, refractive surgery]
  channel:
    names: [渠道, 来源, channel, source]
    description: 就诊和营收按患者建档时的来源渠道
    table: dim_channel
    sql: name
    values:
      美团点评: [美团, Meituan]
      抖音: [Douyin]
      小红书: [Xiaohongshu, RED]
      百度: [Baidu]
      老客转介绍: [转介绍, referral]
      公众号: [official account]
      企业合作: [corporate]
  channel_kind: { names: [渠道类型, channel type], table: dim_channel, sql: kind }
  campaign: { names: [投放计划, campaign], table: mkt_ad_daily, sql: campaign }
  consultant: { names: [咨询师, consultant], table: hr_employee, sql: emp_name, via: crm_lead.owner_no }
  intent: { names: [意向项目, lead interest], table: crm_lead, sql: intent }
  lead_stage:
    names: [线索状态, lead stage]
    table: crm_lead
    sql: stage
    values:
      {
        10: [待联系, not contacted],
        20: [跟进中, in progress],
        30: [已预约, booked],
        40: [流失, lost],
        90: [无效, invalid],
      }
  gender: { names: [性别, gender], table: his_patient, sql: sex, values: { F: [女, female], M: [男, male] } }
  visit_type:
    {
      names: [初复诊, visit type],
      table: his_visit,
      sql: visit_type,
      values: { 1: [初诊, first visit], 2: [复诊, return visit] },
    }
  appointment_status:
    names: [预约状态, appointment status]
    table: his_appointment
    sql: status
    values: { 1: [待到诊, upcoming], 2: [已到诊, attended], 3: [已取消, cancelled], 4: [爽约, no-show] }
  booking_method: { names: [预约方式, booking method], table: his_appointment, sql: book_via }
  cancel_reason: { names: [取消原因, cancellation reason], table: his_appointment, sql: cancel_reason }
  pay_method:
    names: [支付方式, payment method]
    table: fin_payment
    sql: pay_way
    values: { WX: [微信, WeChat Pay], ALI: [支付宝, Alipay], POS: [刷卡, bank card], CASH: [现金, cash] }
  refund_reason: { names: [退费原因, refund reason], table: fin_refund, sql: reason }
  insurer: { names: [保险公司, 支付方, insurer, payer], table: ins_payer, sql: payer_name }
  insurance_type:
    {
      names: [保险类型, insurance type],
      table: ins_payer,
      sql: payer_type,
      values: { SI: [医保, public insurance], CI: [商保, commercial insurance] },
    }
  claim_status:
    {
      names: [理赔状态, claim status],
      table: ins_claim,
      sql: sts,
      values: { S: [待回款, outstanding], P: [已回款, paid], R: [拒赔, denied] },
    }
  denial_reason: { names: [拒赔原因, denial reason], table: ins_claim, sql: deny_reason }
  claim_age: { names: [账龄, ageing], table: ins_claim, daysSince: submit_date, bands: [30, 60, 90] }
  tier:
    {
      names: [卡种, 会员等级, tier],
      table: mbr_card,
      sql: tier,
      values: { 银卡: [Silver], 金卡: [Gold], 家庭卡: [Family] },
    }
  review_site: { names: [评价平台, review site], table: ods_review, sql: site }
  review_topic: { names: [评价主题, review topic], table: ods_review, sql: topic }
  supply: { names: [耗材, 物料, supply item], table: scm_material, sql: mat_name }
  supply_class: { names: [耗材类别, supply class], table: scm_material, sql: mat_class }
  cost_subject:
    {
      names: [费用科目, expense account],
      table: fin_cost_month,
      sql: subject,
      values: { 人工: [payroll], 房租: [rent] },
    }

periods:
  double_11: { names: [双11, 双十一, Double 11], from: 11-01, to: 11-11 }
  summer: { names: [暑期, 暑假, summer holidays], from: 07-01, to: 08-31 }
  national_day: { names: [国庆, National Day, Golden Week], from: 10-01, to: 10-07 }
  spring_festival: { names: [春节, Chinese New Year, CNY holiday], dates: { 2026: [02-15, 02-23] } }

funnels:
  acquisition:
    names: [获客漏斗, 线索漏斗, lead funnel]
    within: 30d
    steps:
      - { names: [留资, lead], table: crm_lead, who: id }
      - { names: [预约, booked], table: his_appointment, who: lead_id, time: created_at }
      - { names: [到诊, arrived], table: his_appointment, who: lead_id, filter: status = 2 }

retention:
  patients:
    names: [初诊留存, 留存, patient retention, retention]
    who: patient_id
    start: { table: his_visit, filter: visit_type = 1 }
    back: { table: his_visit }

overviews:
  business:
    names: [经营概览, business overview]
    metrics: [revenue, visits, new_patients, average_bill, no_show_rate, refunds]
    by: [clinic]

terms:
  - { names: [初诊成交率], means: 初诊中开出了未作废账单的比例 }
  - { names: [好评], means: 4 星或 5 星的评价 }
  - { names: [低库存, low stock], means: 最新快照中 on_hand 低于 safety_qty }
  - { names: [椅效, revenue per chair], means: 口腔科营收除以门店的牙椅数 }
  - { names: [获客成本, CAC], means: 投放费用除以来源为付费渠道的初诊人数 }
