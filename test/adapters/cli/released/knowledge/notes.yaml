terms:
  - names: [large order, big order]
    means: A paid order whose lines add up to 2,000 CNY or more.
  - names: [大额订单, 大单]
    means: 商品金额合计达到 2000 元的已支付订单。

pairs:
  - question: Why is revenue different from net revenue?
    also: [What is the difference between revenue and net revenue?]
    answer: Revenue is counted before refunds. Net revenue takes off the refunds that were paid in the same period.
  - question: 销售额和净收入有什么区别？
    answer: 销售额不扣退款；净收入是销售额减去同期实际退回的金额。
