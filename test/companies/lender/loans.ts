// Loans, their instalments, and the money that comes back. Amounts are in fen until they are written.
import type { Warehouse } from '../warehouse.js';
import type { Application } from './applications.js';
import { date, dayOf, epochMs, today, yyyymmdd } from './calendar.js';
import type { Dice } from './dice.js';
import { products } from './reference.js';

export type Loan = ReturnType<typeof lend>;

export function createLoans(applications: readonly Application[], dice: Dice) {
  const borrowers = new Set<number>();
  return applications
    .filter(({ status, day }) => status === 20 && day < today && dice.chance(0.86))
    .map((application, at) => {
      const isFirst = !borrowers.has(application.customer.id);
      borrowers.add(application.customer.id);
      return lend(at + 1, application, isFirst, dice);
    });
}

function lend(id: number, application: Application, isFirst: boolean, dice: Dice) {
  const product = products[application.product - 1];
  const risk = 'ABCD'.indexOf(application.grade) + 1;
  const [term, fen, rate] = [dice.pick(product.terms), application.approved * 100, product.rate + (risk - 2) / 100];
  const defaultsAt = dice.chance(0.008 * risk) ? dice.between(1, term) : Infinity;
  const part = Math.floor(fen / term);
  const instalments = Array.from({ length: term }, (_, at) => {
    const due = application.day + 30 * (at + 1);
    const delay = dice.chance(0.035 * risk) ? dice.between(1, dice.pick([7, 20, 50])) : -dice.between(0, 2);
    const principal = at === term - 1 ? fen - part * at : part;
    const interest = Math.round(((fen - part * at) * rate) / 12);
    return { number: at + 1, due, paid: at + 1 >= defaultsAt ? Infinity : due + delay, principal, interest };
  });
  const settled = Math.max(...instalments.map(({ paid }) => paid));
  const writtenOff = application.day + 30 * defaultsAt + 180;
  return { id, application, isFirst, term, fen, rate, instalments, settled, writtenOff };
}

function statusOf({ settled, writtenOff, instalments }: Loan) {
  if (settled < today) return 3;
  if (writtenOff < today) return 4;
  return instalments.some(({ due, paid }) => due < today - 1 && paid >= today) ? 2 : 1;
}

function payMethod(day: number, dice: Dice) {
  const method = dice.pick(['代扣', '代扣', '代扣', '微信', '支付宝', '对公转账']);
  return method === '微信' && day >= dayOf('2026-11-20') ? dice.pick(['微信', '微信支付', 'WeChat']) : method;
}

export function loanTables(loans: readonly Loan[], dice: Dice): Warehouse {
  const instalments = loans.flatMap((loan) => loan.instalments.map((each) => ({ loan: loan.id, ...each })));
  return {
    dwd_loan: {
      comment: '借据',
      columns: {
        id: ['integer'],
        application_id: ['integer'],
        customer_id: ['integer'],
        branch_id: ['integer'],
        product_id: ['integer'],
        channel_id: ['integer'],
        manager_id: ['integer'],
        funder_id: ['integer'],
        loan_dt: ['integer', '放款日 yyyymmdd'],
        maturity_date: ['date', '到期日'],
        settle_date: ['date', '结清日'],
        principal_fen: ['bigint', '放款金额，分'],
        annual_rate: ['decimal', '年利率，小数'],
        term: ['integer', '期数'],
        is_first: ['integer', '1 首贷，0 复贷'],
        status: ['integer', '1 正常，2 逾期，3 结清，4 核销'],
        is_test: ['integer', '1 测试'],
      },
      key: ['id'],
      indexes: [['loan_dt']],
      rows: loans.map((loan) => {
        const { id, customer, branch, product, channel, manager, day } = loan.application;
        return [
          loan.id,
          id,
          customer.id,
          branch,
          product,
          channel,
          manager,
          dice.pick([1, 1, 2, 2, 2, 3, 4]),
          yyyymmdd(day),
          date(day + 30 * loan.term),
          loan.settled < today ? date(loan.settled) : null,
          loan.fen,
          Number(loan.rate.toFixed(4)),
          loan.term,
          Number(loan.isFirst),
          statusOf(loan),
          Number(customer.isTest),
        ];
      }),
    },
    dwd_repay_plan: {
      comment: '还款计划，含未来各期',
      columns: {
        loan_id: ['integer'],
        period_no: ['integer', '第几期'],
        due_date: ['date'],
        due_principal: ['decimal', '元'],
        due_interest: ['decimal', '元'],
        paid_date: ['date', '未还为空'],
      },
      key: ['loan_id', 'period_no'],
      rows: instalments.map(({ loan, number, due, paid, principal, interest }) => [
        loan,
        number,
        date(due),
        principal / 100,
        interest / 100,
        paid < today ? date(paid) : null,
      ]),
    },
    dwd_repayment: {
      comment: '还款流水',
      columns: {
        loan_id: ['integer'],
        period_no: ['integer'],
        pay_ts: ['bigint', '毫秒时间戳'],
        principal_fen: ['bigint', '分'],
        interest_fen: ['bigint', '分'],
        penalty_fen: ['bigint', '罚息，分'],
        pay_method: ['text'],
      },
      indexes: [['pay_ts']],
      rows: instalments
        .filter(({ paid }) => paid < today)
        .map(({ loan, number, due, paid, principal, interest }) => [
          loan,
          number,
          epochMs(paid, dice.between(0, 86_399)),
          principal,
          interest,
          Math.round(Math.max(0, paid - due) * principal * 0.0005),
          payMethod(paid, dice),
        ]),
    },
  };
}
