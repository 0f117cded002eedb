// Rosters, supplies, advertising, costs and plans.
import type { Warehouse } from '../warehouse.js';
import type { Visit } from './bookings.js';
import { channels, doctorsOn, realOn, supplies } from './catalogue.js';
import type { Chance } from './chance.js';
import { allMonths, dateKey, dateOf, dayAt, daysBefore, monthOf, today, weekday } from './days.js';

const paidChannels = channels.filter(({ dailyYuan }) => dailyYuan > 0);
const clinicMonths = allMonths.flatMap((month) => realOn(dayAt(`${month}-01`)).map((clinic) => ({ month, clinic })));
const shelves = (day: number) => realOn(day).flatMap((clinic) => supplies.map((supply) => ({ clinic, supply })));
const costPerWeight = { 人工: 10_300, 房租: 3400, 水电物业: 520, 设备折旧: 1500, 装修维修: 260 };

function rosterRows(visits: readonly Visit[], chance: Chance) {
  const worked = new Set(visits.map(({ doctor, day }) => `${doctor} ${day}`));
  return daysBefore(today + 12).flatMap((day) =>
    realOn(day)
      .flatMap((clinic) => doctorsOn(clinic, day))
      .flatMap(({ id, clinic }) => {
        const hasPatients = worked.has(`${id} ${day}`);
        if (!hasPatients && chance.odds(day < today ? 0.75 : 0.3)) return [];
        const shift = !hasPatients && chance.odds(0.15) ? 'LEAVE' : chance.odds(0.7) ? 'FULL' : 'HALF';
        return [[dateKey(day), id, clinic.id, shift, { FULL: 8, HALF: 4, LEAVE: 0 }[shift]]];
      }),
  );
}

function stockRows(chance: Chance) {
  return daysBefore(today)
    .filter((day) => day >= today - 15 || monthOf(day) !== monthOf(day + 1))
    .flatMap((day) =>
      shelves(day).map(({ clinic, supply: { sku, batch, yuan } }) => {
        const quantity = chance.int(batch, batch * 9);
        return [dateOf(day), clinic.id, sku, quantity, batch * 2, quantity * yuan];
      }),
    );
}

function issueRows(chance: Chance) {
  return daysBefore(today)
    .flatMap((day) =>
      shelves(day)
        .filter(({ clinic }) => chance.odds(clinic.weight / 110))
        .map(({ clinic, supply: { sku, batch, yuan, category } }) => {
          const quantity = chance.int(1, batch * 2) * (category === '种植耗材' && monthOf(day) === '2026-10' ? 3 : 1);
          return [dateOf(day), clinic.id, sku, quantity, quantity * yuan, chance.odds(0.03) ? 2 : 1];
        }),
    )
    .map((row, at) => [at + 1, ...row]);
}

function adRows(chance: Chance) {
  return daysBefore(today - 1).flatMap((day) =>
    paidChannels.flatMap(({ id, name, dailyYuan }) =>
      ['种植专场', '正畸季', '摘镜计划'].map((campaign) => {
        const scale = (name === '百度' && monthOf(day) === '2026-06' ? 0.15 : 1) * (weekday(day) % 6 ? 1 : 1.2);
        const fen = Math.round(dailyYuan * scale * chance.int(50, 90));
        const clicks = Math.round(fen / chance.int(500, 900));
        return [dateKey(day), id, campaign, fen, clicks * chance.int(25, 55 + id * 5), clicks];
      }),
    ),
  );
}

export function operationTables(visits: readonly Visit[], chance: Chance): Warehouse {
  return {
    hr_roster: {
      comment: '医生排班，提前排到下周',
      columns: {
        work_dt: ['integer'],
        doc_id: ['integer'],
        clinic_id: ['integer'],
        shift: ['text'],
        hours: ['integer'],
      },
      key: ['work_dt', 'doc_id'],
      rows: rosterRows(visits, chance),
    },
    scm_stock_snap: {
      comment: '库存快照：当月每日，往月只留月末',
      columns: {
        snap_date: ['date'],
        wh_id: ['integer', '门店'],
        sku: ['text'],
        on_hand: ['integer'],
        safety_qty: ['integer'],
        stock_value: ['decimal'],
      },
      key: ['snap_date', 'wh_id', 'sku'],
      rows: stockRows(chance),
    },
    scm_issue: {
      columns: {
        id: ['integer'],
        biz_date: ['date'],
        wh_id: ['integer'],
        sku: ['text'],
        qty: ['integer'],
        cost_amt: ['decimal'],
        issue_type: ['integer', '1 领用，2 过期报废'],
      },
      key: ['id'],
      rows: issueRows(chance),
    },
    mkt_ad_daily: {
      comment: '投放日报，T+2',
      columns: {
        ds: ['integer'],
        channel_id: ['integer'],
        campaign: ['text'],
        cost: ['bigint', '分'],
        impressions: ['integer'],
        clicks: ['integer'],
      },
      rows: adRows(chance),
    },
    fin_cost_month: {
      comment: '门店费用，月结后入账',
      columns: { period: ['integer'], clinic_id: ['integer'], subject: ['text'], amt: ['decimal'] },
      rows: clinicMonths
        .filter(({ month }) => month < monthOf(today))
        .flatMap(({ month, clinic }) =>
          Object.entries(costPerWeight).map(([subject, yuan]) => {
            const scale = subject === '装修维修' && month === '2026-03' ? 18 : 1;
            const amount = Math.round((yuan * scale * clinic.weight * chance.int(96, 104)) / 100);
            return [Number(month.replace('-', '')), clinic.id, subject, amount];
          }),
        ),
    },
    plan_clinic_target: {
      columns: {
        ym: ['text'],
        clinic_id: ['integer'],
        revenue_wan: ['decimal', '营收目标，万元'],
        new_patient_goal: ['integer'],
      },
      key: ['ym', 'clinic_id'],
      rows: clinicMonths.map(({ month, clinic: { id, weight } }) => [
        month,
        id,
        Math.round((weight * chance.int(23, 29)) / 10),
        Math.round((weight * chance.int(38, 44)) / 10),
      ]),
    },
    plan_ad_budget: {
      columns: { budget_month: ['date'], channel_id: ['integer'], budget: ['decimal', '元'] },
      rows: allMonths.flatMap((month) =>
        paidChannels.map(({ id, dailyYuan }) => [`${month}-01`, id, dailyYuan * chance.oneOf([60, 65, 70, 75])]),
      ),
    },
  };
}
