// What is still owed, and the work of collecting it.
import type { Warehouse } from '../warehouse.js';
import { date, datetime, dayOf, inWeek, loadedDays, today, yyyymmdd } from './calendar.js';
import type { Dice } from './dice.js';
import type { Loan } from './loans.js';
import { collectors, firstCollector } from './reference.js';

export function arrearsTables(allLoans: readonly Loan[], dice: Dice): Warehouse {
  const loans = allLoans.filter(({ application }) => !application.customer.isTest);
  const cases = loans
    .flatMap((loan) =>
      loan.instalments.filter(({ due, paid }) => paid > due + 1 && due + 1 < today).map((late) => ({ loan, ...late })),
    )
    .map((each, at) => ({
      ...each,
      id: at + 1,
      closed: Math.min(each.paid, each.loan.writtenOff),
      team: dice.pick(['内催', '内催', '委外一组', '委外二组']),
    }));
  return {
    dws_loan_balance: {
      comment: '余额快照：2026 年 9 月起每日，此前仅月末；已剔除测试',
      columns: {
        dt: ['integer', 'yyyymmdd'],
        branch_id: ['integer'],
        product_id: ['integer'],
        loan_cnt: ['integer', '在贷笔数'],
        balance: ['decimal', '在贷本金，元'],
        overdue_bal: ['decimal', '逾期借据的剩余本金，元'],
        dpd30_bal: ['decimal', '逾期超 30 天，元'],
        dpd90_bal: ['decimal', '逾期超 90 天，元'],
      },
      key: ['dt', 'branch_id', 'product_id'],
      rows: loadedDays
        .filter((day) => day >= dayOf('2026-09-01') || date(day + 1).endsWith('-01'))
        .flatMap((day) => balancesOn(day, loans)),
    },
    t_collection_case: {
      comment: '催收案件，一期逾期一案',
      columns: {
        id: ['integer'],
        loan_id: ['integer'],
        team: ['text'],
        collector_id: ['integer', '跟案催收员'],
        open_date: ['date', '入催日'],
        close_date: ['date'],
        case_amt: ['decimal', '入催本金，元'],
        recovered_amt: ['decimal', '催回本金，元'],
        state: ['text', 'OPEN 在催，PAID 已催回，LOST 已核销'],
      },
      key: ['id'],
      rows: cases.map(({ id, loan, team, due, paid, closed, principal }) => [
        id,
        loan.id,
        team,
        firstCollector + (id % collectors),
        date(due + 1),
        closed < today ? date(closed) : null,
        principal / 100,
        paid < today ? principal / 100 : 0,
        paid < today ? 'PAID' : closed < today ? 'LOST' : 'OPEN',
      ]),
    },
    t_collection_call: {
      comment: '催收外呼',
      columns: {
        case_id: ['integer'],
        call_time: ['text'],
        line: ['text', '外呼线路'],
        result: ['integer', '0 未接通，1 接通，2 接通并承诺还款'],
      },
      rows: cases.flatMap(({ id, due, closed }) => {
        const rows = [];
        for (let day = due + 1; day < Math.min(closed, today, due + 22); day += dice.between(2, 4)) {
          const line = dice.pick(['人工', '机器人', '机器人', '预测式']);
          const answers = dice.chance(line === '机器人' && inWeek(day, '2026-11-23') ? 0.04 : 0.68);
          rows.push([id, datetime(day, dice.second()), line, answers ? dice.between(1, 2) : 0]);
        }
        return rows;
      }),
    },
    t_write_off: {
      comment: '核销，逾期满 180 天',
      columns: { loan_id: ['integer'], write_off_date: ['date'], amount: ['decimal', '核销本金，元'] },
      rows: loans
        .filter(({ writtenOff }) => writtenOff < today)
        .map((loan) => [loan.id, date(loan.writtenOff), owedOn(loan.writtenOff, loan).fen / 100]),
    },
  };
}

function owedOn(day: number, { instalments }: Loan) {
  let [fen, daysLate] = [0, 0];
  for (const { due, paid, principal } of instalments) {
    if (paid <= day) continue;
    fen += principal;
    daysLate = Math.max(daysLate, day - due);
  }
  return { fen, daysLate };
}

function balancesOn(day: number, loans: readonly Loan[]) {
  const groups = new Map<number, { branch: number; product: number; count: number; sums: number[] }>();
  for (const loan of loans) {
    if (loan.settled <= day || loan.writtenOff <= day || loan.application.day > day) continue;
    const { branch, product } = loan.application;
    const group = groups.get(branch * 10 + product) ?? { branch, product, count: 0, sums: [0, 0, 0, 0] };
    groups.set(branch * 10 + product, group);
    const { fen, daysLate } = owedOn(day, loan);
    group.count++;
    for (const [at, over] of [-1, 0, 30, 90].entries()) if (daysLate > over) group.sums[at] += fen;
  }
  return [...groups.values()].map(({ branch, product, count, sums }) => [
    yyyymmdd(day),
    branch,
    product,
    count,
    ...sums.map((fen) => fen / 100),
  ]);
}
