// An imaginary chain of dental and eye clinics in China, whose head office works in English.
import type { Company } from '../warehouse.js';
import { billingTables } from './billing.js';
import { bookingTables, createBookings } from './bookings.js';
import { catalogueTables } from './catalogue.js';
import { createChance } from './chance.js';
import { loyaltyTables } from './loyalty.js';
import { operationTables } from './operations.js';

export const company: Company = {
  now: '2026-12-16T10:30:00+08:00',
  timezone: 'Asia/Shanghai',
  generate() {
    const chance = createChance(20_481_903);
    const bookings = createBookings(chance);
    return {
      ...catalogueTables,
      ...bookingTables(bookings, chance),
      ...billingTables(bookings.visits, chance),
      ...loyaltyTables(bookings.visits, chance),
      ...operationTables(bookings.visits, chance),
    };
  },
  causes: [
    { question: '1月线索怎么一下多了这么多', metric: 'leads', dimension: 'channel', value: '小红书' },
    { question: '3月门店费用为什么比2月高', metric: 'opex', dimension: 'cost_subject', value: '装修维修' },
    { question: '4月爽约率升高是什么原因', metric: 'no_show_rate', dimension: 'clinic', value: '北京朝阳店' },
    { question: '5月退费为啥这么高', metric: 'refunds', dimension: 'refund_reason', value: '中止治疗' },
    { question: 'Why did ad spend drop in June?', metric: 'ad_spend', dimension: 'channel', value: '百度' },
    { question: '7月营收大涨是靠什么', metric: 'revenue', dimension: 'category', value: '屈光手术' },
    { question: '8月就诊人次为什么下降', metric: 'visits', dimension: 'clinic', value: '深圳南山店' },
    {
      question: 'Why was the denial rate so high in September?',
      metric: 'denial_rate',
      dimension: 'insurer',
      value: '澄海健康险',
    },
    { question: '10月耗材成本涨在哪了', metric: 'supply_cost', dimension: 'supply_class', value: '种植耗材' },
    { question: '上个月办卡数为什么涨了', metric: 'cards_sold', dimension: 'tier', value: '金卡' },
    { question: '11月16日那周差评怎么突然变多了', metric: 'bad_reviews', dimension: 'review_topic', value: '等待时间' },
    {
      question: 'Why were cancellations up last week?',
      metric: 'cancellations',
      dimension: 'clinic',
      value: '杭州西湖店',
    },
  ],
};
