import type { Company } from '../warehouse.js';
import { catalogTables } from './catalog.js';
import { cateringTables } from './catering.js';
import { generateMembers } from './members.js';
import { orderTables } from './orders.js';
import { planTables, supplyTables } from './supply.js';

/** A restaurant chain with dine-in, delivery platforms, members, corporate catering, purchasing and stock. */
export const company: Company = {
  now: '2026-12-16T10:30:00+08:00',
  timezone: 'Asia/Shanghai',
  generate() {
    const { tables, countOn } = generateMembers();
    return {
      ...catalogTables(),
      ...tables,
      ...orderTables(countOn),
      ...cateringTables(),
      ...supplyTables(),
      ...planTables(),
    };
  },
  causes: [
    ['8月营业额怎么掉了这么多', 'revenue', 'store', '静安寺店'],
    ['5月订单量为什么比4月多', 'orders', 'channel', '飞送'],
    ['上周营业额为啥下滑', 'revenue', 'city', '北京'],
    ['10月退款率升高是什么原因', 'refund_rate', 'refund_reason', '配送超时'],
    ['9月差评率怎么涨了', 'bad_review_rate', 'store', '国贸店'],
    ['3月折扣率为什么这么高', 'discount_rate', 'channel', '快马'],
    ['上个月采购金额为什么涨了', 'purchase_amount', 'material', '牛肉'],
    ['分析下7月报损金额上升的原因', 'waste_amount', 'waste_reason', '设备故障'],
    ['6月团餐收入增长主要靠什么', 'catering_revenue', 'industry', '教育'],
    ['5月新增会员为什么少了', 'new_members', 'member_source', '地推'],
    ['11月16日那周菜品销量为什么涨了', 'dish_qty', 'dish', '柠檬茶'],
    ['Why did recharge amount rise in February?', 'recharge_amount', 'recharge_tier', '充1000'],
  ].map(([question, metric, dimension, value]) => ({ question, metric, dimension, value })),
};
