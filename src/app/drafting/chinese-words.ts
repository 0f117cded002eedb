/** The usual Chinese for words in the names of tables and columns. The first is the label. */
const glossary = new Map(
  `customer,cust,client 客户; user 用户; member 会员; employee,emp,staff 员工; store,shop 门店|店铺; branch 分公司|分支机构;
  department,dept 部门; team 团队; company,corp 企业|公司; merchant 商户; supplier,vendor 供应商; carrier 承运商; driver 司机;
  vehicle,truck 车辆; warehouse,wh 仓库; site,station 站点; route 线路; product 产品|商品; goods,sku 商品; material 物料|原料;
  dish 菜品; course 课程; student 学员|学生; teacher 老师; doctor 医生; patient 患者; project 项目; brand 品牌; campaign 活动;
  channel 渠道; platform 平台; source 来源; region 大区|区域|地区; area 区域; country 国家; province 省份; city 城市; district 区县;
  industry 行业; category 分类|品类|类别; type,kind 类型; level,tier,grade 等级; status,state 状态; stage 阶段; reason 原因;
  method,mode 方式; tag 标签; gender,sex 性别; priority 优先级; os 操作系统; device 设备; job,job title,position 岗位; segment 分层;
  owner 负责人; manager 经理; risk 风险; service 服务; business line,biz line 业务线; origin 始发; dest,destination 目的;
  order 订单; order item,order line,order detail 订单明细; payment,pay 支付|付款; refund 退款; return 退货; invoice 发票; bill 账单;
  receipt 收款; purchase,purchase order 采购; contract 合同; opportunity 商机; lead 线索; ticket 工单; complaint 投诉; review 评价;
  application,apply 申请; loan 贷款|放款; repayment,repay 还款|回款; recharge 充值; transaction,txn 交易; booking 预订;
  shipment 发货; waybill 运单; delivery 配送; claim 理赔; visit 访问; subscription 订阅; coupon 优惠券; call 通话; task 任务;
  waste 损耗|报损; write off 核销; stock,inventory 库存; sale,sales 销售; ad 广告; marketing 营销; reg,signup 注册; reject 拒绝;
  cancel 取消; overdue 逾期; approved 批准; amount,amt,money 金额; balance,bal 余额; revenue 收入; profit 利润; cost 成本;
  expense,fee,spend 费用; freight,shipping fee 运费; tax 税额; commission 佣金; discount 优惠金额|折扣金额; principal 本金;
  interest 利息; penalty 罚金; premium 保费; rent 租金|房租; labor 人工成本; fuel 燃油; toll 过路费; price 价格; target,goal,quota 目标;
  budget 预算; qty,quantity 数量; weight 重量; volume 体积; distance,mileage 里程; duration 时长; rating,stars,score 评分;
  clicks 点击量; impressions 曝光量; views 浏览量; guests 客流`
    .split(';')
    .flatMap((entry) => {
      const [, english = '', chinese = ''] = /^\s*(.+) (\S+)$/.exec(entry) ?? [];
      return english.split(',').map((word) => [word, chinese.split('|')] as const);
    }),
);

/** What Chinese speakers would call an English name. Nothing, unless all its words are known. */
export function toChineseNames(name: string): readonly string[] {
  const whole = glossary.get(name);
  if (whole) return whole;
  const words = name.split(' ');
  for (let length = words.length - 1; length > 0; length--) {
    const start = glossary.get(words.slice(0, length).join(' '))?.[0];
    if (start)
      return toChineseNames(words.slice(length).join(' ')).map((end) => (start.endsWith(end) ? start : start + end));
  }
  return [];
}
