export interface ShopColumnDefinition {
  /** Money is generated in fen and stored in yuan. */
  readonly type: 'integer' | 'bigint' | 'money' | 'text' | 'datetime';
  readonly comment: string;
  readonly references?: string;
}

export interface ShopTableDefinition {
  readonly comment: string;
  /** The first, `id`, is the primary key. */
  readonly columns: Readonly<Record<string, ShopColumnDefinition>>;
  readonly indexes?: readonly (readonly string[])[];
}

/** Each table comes after the tables that it references. */
export const shopTables = {
  regions: {
    comment: '销售大区 Sales regions',
    columns: {
      id: { type: 'integer', comment: '大区编号 Region id' },
      name: { type: 'text', comment: '大区 Region' },
    },
  },
  channels: {
    comment: '销售渠道 Sales channels',
    columns: {
      id: { type: 'integer', comment: '渠道编号 Channel id' },
      name: { type: 'text', comment: '渠道 Channel' },
    },
  },
  customers: {
    comment: '客户 Customers',
    columns: {
      id: { type: 'integer', comment: '客户编号 Customer id' },
      name: { type: 'text', comment: '客户名称 Customer name' },
      phone: { type: 'text', comment: '手机号 Phone number' },
      email: { type: 'text', comment: '邮箱 Email address' },
      city: { type: 'text', comment: '城市 City' },
      segment: { type: 'text', comment: '客户类型 Customer segment' },
      owner_email: { type: 'text', comment: '负责销售的邮箱 Email of the sales rep in charge' },
      created_at: { type: 'datetime', comment: '注册时间 Sign-up time' },
    },
  },
  products: {
    comment: '商品 Products',
    columns: {
      id: { type: 'integer', comment: '商品编号 Product id' },
      name: { type: 'text', comment: '商品名称 Product name' },
      category: { type: 'text', comment: '品类 Category' },
      price: { type: 'money', comment: '标价（元） List price in yuan' },
      cost: { type: 'money', comment: '单位成本（元） Unit cost in yuan' },
    },
  },
  orders: {
    comment: '订单 Orders',
    columns: {
      id: { type: 'bigint', comment: '订单号 Order number' },
      customer_id: { type: 'integer', comment: '客户编号 Customer id', references: 'customers' },
      region_id: { type: 'integer', comment: '大区编号 Region id', references: 'regions' },
      channel_id: { type: 'integer', comment: '渠道编号 Channel id', references: 'channels' },
      status: { type: 'text', comment: '状态 Status: paid 已支付, unpaid 未支付, cancelled 已取消' },
      ordered_at: { type: 'datetime', comment: '下单时间 Order time' },
      amount: { type: 'money', comment: '订单金额（元），等于明细之和 Order total in yuan, the sum of its lines' },
    },
    indexes: [['ordered_at'], ['customer_id']],
  },
  order_lines: {
    comment: '订单明细 Order lines',
    columns: {
      id: { type: 'bigint', comment: '明细编号 Line id' },
      order_id: { type: 'bigint', comment: '订单号 Order number', references: 'orders' },
      product_id: { type: 'integer', comment: '商品编号 Product id', references: 'products' },
      quantity: { type: 'integer', comment: '件数 Units' },
      unit_price: { type: 'money', comment: '成交单价（元） Price paid per unit in yuan' },
      amount: { type: 'money', comment: '明细金额（元） Line total in yuan' },
    },
    indexes: [['order_id']],
  },
  refunds: {
    comment: '退款 Refunds',
    columns: {
      id: { type: 'bigint', comment: '退款编号 Refund id' },
      order_id: { type: 'bigint', comment: '订单号 Order number', references: 'orders' },
      reason: { type: 'text', comment: '退款原因 Reason' },
      amount: { type: 'money', comment: '退款金额（元） Amount refunded in yuan' },
      refunded_at: { type: 'datetime', comment: '退款时间 Refund time' },
    },
    indexes: [['order_id'], ['refunded_at']],
  },
  targets: {
    comment: '销售目标 Monthly revenue targets',
    columns: {
      id: { type: 'integer', comment: '目标编号 Target id' },
      month: { type: 'text', comment: '月份 Month, as YYYY-MM' },
      region_id: { type: 'integer', comment: '大区编号 Region id', references: 'regions' },
      amount: { type: 'money', comment: '目标金额（元） Target in yuan' },
    },
  },
  events: {
    comment: '访问日志 Visits of the last few months',
    columns: {
      id: { type: 'bigint', comment: '事件编号 Event id' },
      customer_id: { type: 'integer', comment: '客户编号 Customer id', references: 'customers' },
      name: { type: 'text', comment: '事件 Event: view 浏览, cart 加购' },
      occurred_at: { type: 'datetime', comment: '发生时间 Event time' },
    },
    indexes: [['occurred_at'], ['customer_id']],
  },
} as const satisfies Record<string, ShopTableDefinition>;

export type ShopTableName = keyof typeof shopTables;

export const shopTableNames = Object.keys(shopTables) as ShopTableName[];

type ShopColumns<Name extends ShopTableName> = (typeof shopTables)[Name]['columns'];

export type ShopRow<Name extends ShopTableName> = {
  readonly [Column in keyof ShopColumns<Name>]: ShopColumns<Name>[Column] extends { type: 'text' | 'datetime' }
    ? string
    : number;
};

export type ShopData = { readonly [Name in ShopTableName]: readonly ShopRow<Name>[] };
