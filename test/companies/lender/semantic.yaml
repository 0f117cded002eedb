tables:
  dim_branch: { names: [分公司表] }
  dim_staff:
    names: [员工]
    description: leave_date 为空表示在职
    joins: { branch_id: dim_branch.id }
    title: name
    details: [name, job, branch, hire_date, leave_date]
    columns:
      job: { names: [岗位, job] }
      hire_date: { names: [入职日期, 入职, hired] }
      leave_date: { names: [离职日期, 离职, left] }
  t_merchant: { names: [企业名录], filter: is_deleted = 0, title: legal_name }
  t_customer:
    time: reg_time
    filter: is_test = 0
    joins: { channel_id: dim_channel.id, merchant_id: t_merchant.id }
  t_credit_line:
    description: 循环授信，start_date 到 end_date（含）有效，limit_wan 单位万元
    time: start_date
    joins: { customer_id: t_customer.id }
  t_app_event:
    description: App 埋点，event 依次为 open 打开、quota 测额、verify 实名、submit 提交
    time: ts
    storage: epoch_ms
  dwd_application:
    description: 实时同步。status 10 审批中，20 通过，30 拒绝，40 客户撤回
    time: apply_time
    filter: is_test = 0
    joins:
      customer_id: t_customer.id
      branch_id: dim_branch.id
      product_id: dim_product.id
      channel_id: dim_channel.id
      manager_id: dim_staff.id
  dwd_loan:
    names: [借据, loan]
    description: 金额单位分。status 1 正常，2 逾期，3 结清，4 核销
    title: id
    details: [id, loan_dt, branch, product, principal_fen, loan_status]
    columns:
      id: { names: [借据号, loan number] }
      loan_dt: { names: [放款日期, loan date] }
      maturity_date: { names: [到期日, 到期, maturing] }
      principal_fen: { names: [金额, amount], format: currency, unit: CNY, scale: 0.01 }
      annual_rate: { names: [年利率, annual rate], format: percent }
    time: loan_dt
    storage: yyyymmdd
    filter: is_test = 0
    joins:
      application_id: dwd_application.id
      customer_id: t_customer.id
      branch_id: dim_branch.id
      product_id: dim_product.id
      channel_id: dim_channel.id
      manager_id: dim_staff.id
      funder_id: dim_funder.id
  dwd_repay_plan:
    description: 还款计划，含未来各期，金额单位元
    time: due_date
    joins: { loan_id: dwd_loan.id }
  dwd_repayment:
    time: pay_ts
    storage: epoch_ms
    joins: { loan_id: dwd_loan.id }
  dws_loan_balance:
    description: 2026 年 9 月起每日快照，此前仅月末
    time: dt
    storage: yyyymmdd
    joins: { branch_id: dim_branch.id, product_id: dim_product.id }
  t_collection_case:
    description: state OPEN 在催，PAID 已催回，LOST 已核销。collector_id 是 dim_staff 里的催收员
    time: open_date
    joins: { loan_id: dwd_loan.id }
  t_collection_call:
    description: result 0 未接通，1 接通，2 接通并承诺还款
    time: call_time
    joins: { case_id: t_collection_case.id }
  t_write_off: { time: write_off_date, joins: { loan_id: dwd_loan.id } }
  dws_ad_spend: { description: 晚四天入库, time: stat_date, joins: { channel_id: dim_channel.id } }
  t_complaint:
    description: status 0 处理中，1 已办结
    names: [投诉单]
    details: [id, created_at, branch, complaint_category, complaint_source, status]
    columns:
      id: { names: [投诉单号, complaint number] }
      created_at: { names: [投诉时间, filed at] }
      status: { names: [状态, status], values: { 0: [处理中, open], 1: [已办结, closed] } }
    time: created_at
    filter: is_deleted = 0
    joins: { branch_id: dim_branch.id }
  t_branch_target: { time: target_month, joins: { branch_id: dim_branch.id } }
  t_marketing_budget: { time: ym, joins: { channel_id: dim_channel.id } }
  dws_expense_month: { time: fin_month, joins: { branch_id: dim_branch.id } }

metrics:
  new_customers: { names: [新增注册, 注册用户数, 新客数, new customers, signups], table: t_customer, sql: count(*) }
  applications: { names: [进件量, 进件, 申请数, applications], table: dwd_application, sql: count(*) }
  applied_amount:
    names: [申请金额, applied amount]
    table: dwd_application
    sql: sum(apply_amt)
    format: currency
    unit: CNY
  approvals: { names: [通过件数, 批核件数, approvals], table: dwd_application, sql: count(*), filter: status = 20 }
  rejections: { names: [拒绝件数, 拒件, rejections], table: dwd_application, sql: count(*), filter: status = 30 }
  approval_rate:
    names: [通过率, 审批通过率, 批核率, approval rate]
    formula: approvals / (approvals + rejections)
    format: percent
  review_time:
    {
      names: [审批时效, 平均审批时长, review time],
      better: lower,
      table: dwd_application,
      sql: avg(review_minutes),
      unit: 分钟,
    }
  loan_amount:
    names: [放款金额, 放款额, 放款, disbursements, loan volume]
    target: loan_target
    table: dwd_loan
    sql: sum(principal_fen) / 100.0
    format: currency
    unit: CNY
  loans: { names: [放款笔数, loan count, loans], table: dwd_loan, sql: count(*) }
  borrowers: { names: [放款人数, 借款人数, borrowers], table: dwd_loan, sql: count(distinct customer_id) }
  repeat_borrowers:
    { names: [多次借款人数, repeat borrowers], table: dwd_loan, per: customer_id, sql: count(*), having: ">= 2" }
  median_loan:
    names: [放款金额中位数, median loan]
    table: dwd_loan
    sql: median(principal_fen) / 100.0
    format: currency
    unit: CNY
  slow_review:
    {
      names: [审批时效P90, P90 review time],
      table: dwd_application,
      sql: "percentile(review_minutes, 0.9)",
      unit: 分钟,
      better: lower,
    }
  credit_customers:
    names: [有效授信户数, customers with credit]
    table: t_credit_line
    sql: count(distinct customer_id)
    between: [start_date, end_date]
    includesEnd: true
  credit_limit:
    names: [有效授信额度, credit in force]
    table: t_credit_line
    sql: sum(limit_wan) * 10000
    between: [start_date, end_date]
    includesEnd: true
    format: currency
    unit: CNY
  arrears:
    names: [到期未还本息, arrears]
    table: dwd_repay_plan
    sql: sum(due_principal + due_interest)
    between: [due_date, paid_date]
    format: currency
    unit: CNY
    better: lower
  open_cases:
    { names: [在催案件数, open cases], table: t_collection_case, sql: count(*), between: [open_date, close_date] }
  average_loan:
    names: [件均, 笔均金额, average loan size]
    formula: loan_amount / loans
    format: currency
    unit: CNY
  average_rate:
    names: [平均利率, 加权利率, average interest rate]
    table: dwd_loan
    sql: sum(principal_fen * annual_rate) / sum(principal_fen)
    format: percent
  due_amount:
    names: [应还金额, 应收本息, amount due]
    table: dwd_repay_plan
    sql: sum(due_principal + due_interest)
    format: currency
    unit: CNY
  repaid:
    names: [回款金额, 回款, 还款金额, repayments]
    table: dwd_repayment
    sql: sum(principal_fen + interest_fen + penalty_fen) / 100.0
    format: currency
    unit: CNY
  interest:
    names: [利息收入, interest income]
    table: dwd_repayment
    sql: sum(interest_fen) / 100.0
    format: currency
    unit: CNY
  penalty:
    names: [罚息收入, 罚息, penalty income]
    table: dwd_repayment
    sql: sum(penalty_fen) / 100.0
    format: currency
    unit: CNY
  revenue: { names: [营业收入, 收入, 营收, revenue], formula: interest + penalty, format: currency, unit: CNY }
  balance:
    names: [在贷余额, 贷款余额, 余额, loan balance, outstanding balance]
    table: dws_loan_balance
    sql: sum(balance)
    overTime: last
    format: currency
    unit: CNY
  open_loans: { names: [在贷笔数, active loans], table: dws_loan_balance, sql: sum(loan_cnt), overTime: last }
  overdue_balance:
    names: [逾期余额, 逾期金额, overdue balance]
    better: lower
    table: dws_loan_balance
    sql: sum(overdue_bal)
    overTime: last
    format: currency
    unit: CNY
  dpd30_balance:
    names: [30+逾期余额, DPD30 balance]
    table: dws_loan_balance
    sql: sum(dpd30_bal)
    overTime: last
    format: currency
    unit: CNY
  npl_balance:
    names: [不良余额, NPL balance]
    table: dws_loan_balance
    sql: sum(dpd90_bal)
    overTime: last
    format: currency
    unit: CNY
  overdue_rate:
    { names: [逾期率, delinquency rate], better: lower, formula: overdue_balance / balance, format: percent }
  dpd30_rate: { names: [30+逾期率, M2+, DPD30 rate], better: lower, formula: dpd30_balance / balance, format: percent }
  npl_rate: { names: [不良率, NPL ratio], better: lower, formula: npl_balance / balance, format: percent }
  cases: { names: [入催案件数, 入催量, collection cases], table: t_collection_case, sql: count(*) }
  case_amount:
    names: [入催金额, amount in collection]
    table: t_collection_case
    sql: sum(case_amt)
    format: currency
    unit: CNY
  recovered:
    names: [催回金额, recovered amount]
    table: t_collection_case
    sql: sum(recovered_amt)
    description: 按入催日期统计
    format: currency
    unit: CNY
  recovery_rate: { names: [催回率, 回收率, recovery rate], formula: recovered / case_amount, format: percent }
  calls: { names: [外呼量, 外呼次数, calls], table: t_collection_call, sql: count(*) }
  connected_calls: { names: [接通量, connected calls], table: t_collection_call, sql: count(*), filter: result > 0 }
  connect_rate: { names: [接通率, connect rate], formula: connected_calls / calls, format: percent }
  written_off:
    { names: [核销金额, write-offs], better: lower, table: t_write_off, sql: sum(amount), format: currency, unit: CNY }
  ad_spend:
    names: [投放费用, 广告费, 消耗, ad spend]
    target: ad_budget
    better: lower
    table: dws_ad_spend
    sql: sum(cost)
    format: currency
    unit: CNY
  click_rate: { names: [点击率, CTR], table: dws_ad_spend, sql: sum(clicks) / sum(impressions), format: percent }
  acquisition_cost:
    { names: [获客成本, CAC], better: lower, formula: ad_spend / new_customers, format: currency, unit: CNY }
  complaints: { names: [投诉量, 投诉, 客诉, complaints], better: lower, table: t_complaint, sql: count(*) }
  complaint_rate: { names: [投诉率, complaint rate], better: lower, formula: complaints / loans, format: percent }
  visitors: { names: [访客数, 活跃用户, UV, visitors], table: t_app_event, sql: count(distinct device_id) }
  dau: { names: [日活, DAU], table: t_app_event, sql: count(distinct device_id), overTime: average }
  loan_target:
    names: [放款目标, disbursement target]
    table: t_branch_target
    sql: sum(loan_target_wan) * 10000
    format: currency
    unit: CNY
  attainment:
    names: [放款完成率, 目标完成率, 达成率, target attainment]
    formula: loan_amount / loan_target
    format: percent
  ad_budget:
    names: [投放预算, 营销预算, marketing budget]
    table: t_marketing_budget
    sql: sum(budget)
    format: currency
    unit: CNY
  expense:
    names: [运营费用, operating expenses, opex]
    table: dws_expense_month
    sql: sum(amount)
    format: currency
    unit: CNY

dimensions:
  branch:
    names: [分公司, 分支机构, 网点, branch]
    table: dim_branch
    sql: name
    values:
      {
        杭州分公司: [杭州, Hangzhou],
        苏州分公司: [苏州],
        宁波分公司: [宁波],
        深圳分公司: [深圳, Shenzhen],
        佛山分公司: [佛山],
        成都分公司: [成都, Chengdu],
        重庆分公司: [重庆],
        武汉分公司: [武汉],
        长沙分公司: [长沙],
        济南分公司: [济南],
      }
  region:
    names: [大区, 区域, region]
    table: dim_branch
    sql: region
    values: { 华东: [East], 华南: [South], 西南: [Southwest], 华中: [Central], 华北: [North] }
  product: { names: [产品, product], table: dim_product, sql: name }
  business_line:
    names: [业务线, business line]
    table: dim_product
    sql: biz_line
    values: { 小微: [经营贷, SME], 消费: [消费贷, consumer] }
  channel:
    names: [渠道, channel]
    table: dim_channel
    sql: name
    values: { 助贷平台: [助贷], 转介绍: [referral] }
  channel_type:
    names: [渠道类型, channel type]
    table: dim_channel
    sql: channel_type
    values: { 线上: [online], 线下: [offline] }
  funder: { names: [资金方, 资方, funder], table: dim_funder, sql: name }
  manager: { names: [客户经理, account manager], table: dim_staff, sql: name, person: email }
  merchant: { names: [企业, 商户, 借款企业, merchant], table: t_merchant, sql: legal_name }
  industry: { names: [行业, industry], table: t_merchant, sql: industry }
  gender:
    names: [性别, gender]
    table: t_customer
    sql: gender
    values: { M: [男, male], F: [女, female] }
  age_band: { names: [年龄段, age group], table: t_customer, sql: age_band }
  application_status:
    names: [审批状态, application status]
    table: dwd_application
    sql: status
    values: { 10: [审批中], 20: [已通过], 30: [已拒绝], 40: [撤回] }
  reject_reason: { names: [拒绝原因, rejection reason], table: dwd_application, sql: reject_reason }
  risk_grade: { names: [风险等级, 评级, risk grade], table: dwd_application, sql: risk_grade }
  campaign: { names: [活动, campaign], table: dwd_application, sql: campaign }
  term: { names: [期数, 期限, term], table: dwd_loan, sql: term }
  first_loan:
    names: [首复贷, first or repeat]
    table: dwd_loan
    sql: is_first
    values: { 1: [首贷, first loan], 0: [复贷, repeat loan] }
  loan_status:
    names: [借据状态, loan status]
    table: dwd_loan
    sql: status
    values: { 1: [正常], 2: [逾期中], 3: [结清], 4: [已核销] }
  ageing: { names: [账龄, 逾期天数, ageing], table: dwd_repay_plan, daysSince: due_date }
  pay_method: { names: [还款方式, payment method], table: dwd_repayment, sql: pay_method }
  team: { names: [催收团队, 催收组, collection team], table: t_collection_case, sql: team }
  call_line: { names: [外呼线路, 线路, call line], table: t_collection_call, sql: line }
  placement: { names: [广告位, placement], table: dws_ad_spend, sql: placement }
  complaint_category: { names: [投诉类型, complaint type], table: t_complaint, sql: category }
  complaint_source: { names: [投诉来源, complaint source], table: t_complaint, sql: source }
  os:
    names: [操作系统, OS]
    table: t_app_event
    sql: os
    values: { Android: [安卓], iOS: [苹果], HarmonyOS: [鸿蒙] }
  expense_subject: { names: [费用科目, 科目, expense account], table: dws_expense_month, sql: subject }

periods:
  double_11: { names: [双11, 双十一, Double 11], from: 11-01, to: 11-11 }
  spring_festival:
    { names: [春节, Spring Festival, Chinese New Year], dates: { 2025: [01-28, 02-04], 2026: [02-15, 02-23] } }
  labor_day: { names: [五一, 劳动节, Labor Day], from: 05-01, to: 05-05 }
  national_day: { names: [国庆, 国庆节, National Day], from: 10-01, to: 10-07, dates: { 2025: [10-01, 10-08] } }

funnels:
  app:
    names: [App漏斗, app funnel]
    who: device_id
    steps:
      - { names: [打开, open], table: t_app_event, filter: "event = 'open'" }
      - { names: [测额, quota], table: t_app_event, filter: "event = 'quota'" }
      - { names: [实名, verify], table: t_app_event, filter: "event = 'verify'" }
      - { names: [提交, submit], table: t_app_event, filter: "event = 'submit'" }
  approval:
    names: [进件漏斗, application funnel]
    who: id
    within: 30d
    steps:
      - { names: [进件, applied], table: dwd_application }
      - { names: [通过, approved], table: dwd_application, filter: status = 20 }
      - { names: [放款, disbursed], table: dwd_loan, who: application_id }

retention:
  visitors:
    names: [新访客留存, 留存, new visitor retention, retention]
    who: device_id
    start: { table: t_app_event, filter: "event = 'open'" }
    back: { table: t_app_event, filter: "event = 'open'" }
  borrowers:
    names: [借款客户留存, borrower retention]
    who: customer_id
    start: { table: dwd_loan }
    back: { table: dwd_loan }

overviews:
  lending:
    names: [经营概览, business overview]
    metrics: [loan_amount, applications, approval_rate, balance, overdue_rate]
    by: [branch]

terms:
  - { names: [首逾率, FPD], means: 第一期已到期的借据中，第一期未在到期日或之前还款的笔数占比 }
  - { names: [不良], means: 逾期超过 90 天且未核销 }
  - { names: [复贷率], means: 复贷笔数除以放款笔数 }
  - { names: [次日留存], means: 首次打开 App 的访客中，第二天再次打开的比例 }
  - { names: [微信还款], means: pay_method 为 微信、微信支付 或 WeChat，后两种写法自 2026 年 11 月 20 日起出现 }
