import type { Company } from '../warehouse.js';
import { financeTables } from './finance.js';
import { networkTables } from './network.js';
import { operationTables } from './operations.js';
import { serviceTables } from './service.js';
import { shipperTables } from './shippers.js';
import { createWaybills, waybillTable } from './waybills.js';

/** A freight and parcel firm. */
export const company: Company = {
  now: '2026-12-10T15:00:00+08:00',
  timezone: 'Asia/Shanghai',
  generate() {
    const waybills = createWaybills();
    const valid = waybills.filter(({ test, deleted, status }) => !test && !deleted && status !== 90);
    return {
      ...networkTables(),
      ...shipperTables(),
      dwd_waybill: waybillTable(waybills),
      ...operationTables(),
      ...serviceTables(valid),
      ...financeTables(valid),
    };
  },
  causes: [
    { question: '11月收入为什么比10月涨了这么多', metric: 'revenue', dimension: 'industry', value: '电商' },
    { question: '8月票量怎么掉了', metric: 'waybills', dimension: 'hub', value: '广州分拨中心' },
    { question: '6月运费收入增长主要是什么带动的', metric: 'revenue', dimension: 'product', value: '冷链' },
    { question: '上周单量下滑是什么原因', metric: 'waybills', dimension: 'channel', value: '小程序' },
    { question: '9月准时率为啥变差了', metric: 'on_time_rate', dimension: 'hub', value: '武汉分拨中心' },
    { question: '10月赔付率为什么上升', metric: 'payout_rate', dimension: 'claim_type', value: '水湿' },
    { question: '分析下7月装载率下降的原因', metric: 'load_rate', dimension: 'vehicle_type', value: '9.6米' },
    { question: 'Why did transport cost rise in May?', metric: 'trip_cost', dimension: 'carrier', value: '骏驰运输' },
    {
      question: '11月16日那周投诉量为什么突然多了',
      metric: 'complaints',
      dimension: 'complaint_type',
      value: '服务态度',
    },
    { question: '4月回款为什么少了', metric: 'receipts', dimension: 'receipt_method', value: '银行承兑' },
    { question: '上个月油费为什么降了', metric: 'fuel_cost', dimension: 'fuel_supplier', value: '通衢油站' },
    { question: '3月维修费怎么这么高', metric: 'repair_cost', dimension: 'repair_type', value: '轮胎' },
  ],
};
