// Membership cards and reviews.
import type { Warehouse } from '../warehouse.js';
import type { Patient, Visit } from './bookings.js';
import type { Chance } from './chance.js';
import { dateOf, during, monthOf, stamp, today } from './days.js';

const fees = { 银卡: 399, 金卡: 999, 家庭卡: 1999 };

function cardRows(visits: readonly Visit[], chance: Chance) {
  const validUntil = new Map<Patient, number>();
  return visits.flatMap(({ id, patient, day }) => {
    const isPromoted = monthOf(day) === '2026-11' && chance.odds(0.1);
    if (day === today || day <= (validUntil.get(patient) ?? -1) || !(isPromoted || chance.odds(0.1))) return [];
    const tier = isPromoted ? '金卡' : chance.oneOf(['银卡', '银卡', '银卡', '金卡', '金卡', '家庭卡'] as const);
    validUntil.set(patient, day + 364);
    const span = [dateOf(day), dateOf(day + 364)];
    return [
      [`V${800_000 + id}`, patient.id, patient.clinic.id, tier, fees[tier], ...span, chance.odds(0.02) ? 'Y' : 'N'],
    ];
  });
}

function reviewRows(visits: readonly Visit[], chance: Chance) {
  return visits
    .flatMap(({ id, day }) => {
      const isQueueing = during(day, '2026-11-16', '2026-11-22') && chance.odds(0.1);
      if (day === today || !(isQueueing || chance.odds(0.18))) return [];
      const stars = isQueueing ? chance.int(1, 2) : chance.odds(0.16) ? chance.int(1, 3) : chance.oneOf([4, 5, 5]);
      const topic = isQueueing ? '等待时间' : chance.oneOf(['医生技术', '服务态度', '价格', '环境', '等待时间']);
      const site = chance.oneOf(['大众点评', '大众点评', '院内问卷', '高德']);
      const replied = Number(chance.odds(today - day < 5 ? 0.3 : 0.85));
      return [[id, stamp(day, chance.int(21 * 60, 23 * 60)), site, stars, topic, replied, Number(chance.odds(0.02))]];
    })
    .map((row, at) => [at + 1, ...row]);
}

export function loyaltyTables(visits: readonly Visit[], chance: Chance): Warehouse {
  return {
    mbr_card: {
      comment: '会员年卡',
      columns: {
        card_no: ['text'],
        pid: ['integer'],
        sold_at_clinic: ['integer'],
        tier: ['text'],
        fee: ['decimal'],
        valid_from: ['date'],
        valid_to: ['date', '含当天'],
        del_flag: ['text'],
      },
      key: ['card_no'],
      rows: cardRows(visits, chance),
    },
    ods_review: {
      columns: {
        id: ['integer'],
        visit_id: ['integer'],
        post_time: ['datetime'],
        site: ['text'],
        stars: ['integer'],
        topic: ['text'],
        replied: ['integer'],
        is_del: ['integer'],
      },
      key: ['id'],
      rows: reviewRows(visits, chance),
    },
  };
}
