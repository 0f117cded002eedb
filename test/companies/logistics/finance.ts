import { at, date, dateNumber, day, monthEnds, months, today } from './calendar.js';
import { hubs } from './network.js';
import { monthlyCount } from './shippers.js';
import { createDice, type Row, round, table } from './tables.js';
import type { Waybill } from './waybills.js';

/** One invoice for each monthly shipper and finished month, issued early in the next month. */
function createInvoices(waybills: Waybill[]) {
  const { whole, chance, pick } = createDice(15);
  const monthly = waybills.filter(({ shipper }) => shipper && shipper.id <= monthlyCount);
  return monthEnds
    .flatMap((end) => {
      const totals = new Map<number, number>();
      for (const { when, shipper, fen } of monthly) {
        if (when.month === end.month && shipper) totals.set(shipper.id, (totals.get(shipper.id) ?? 0) + fen);
      }
      return [...totals].map(([shipper, fen]) => {
        const issued = end.start + whole(1, 8) * day;
        const method = pick(['银行转账', '银行转账', '银行承兑', '银行承兑', '第三方支付']);
        let paid = issued + (chance(0.08) ? whole(60, 300) : whole(3, 45)) * day;
        if (method === '银行承兑' && date(paid).startsWith('2026-04') && chance(0.9)) paid += 61 * day;
        return {
          shipper,
          amount: fen / 100,
          month: end.month,
          issued,
          due: issued + 30 * day,
          paid,
          method,
          voided: chance(0.015),
        };
      });
    })
    .map((invoice, index) => ({ id: index + 1, ...invoice }));
}

function receivableRows(invoices: ReturnType<typeof createInvoices>) {
  return monthEnds.flatMap((end) =>
    invoices
      .filter(({ issued, paid, voided }) => !voided && issued <= end.start && paid > end.start)
      .map(({ id, shipper, amount, issued, due }) => {
        const age = (end.start - issued) / day;
        const bucket = age <= 30 ? '0-30天' : age <= 60 ? '31-60天' : age <= 90 ? '61-90天' : '90天以上';
        return [end.date, id, shipper, bucket, amount, due < end.start ? amount : 0];
      }),
  );
}

function planRows() {
  const { between } = createDice(16);
  const costs = { 人工: 130_000, 场地: 60_000, 包材: 22_000, 信息系统: 15_000, 市场: 18_000 };
  const [targets, budgets, expenses]: Row[][] = [[], [], []];
  for (const month of months) {
    const scale =
      (1 + (at(`${month}-01T00:00`) - at('2024-11-01T00:00')) / day / 2600) * (month.endsWith('11') ? 1.2 : 1);
    for (const { id, size } of hubs)
      targets.push([
        month,
        id,
        Math.round(size * scale * between(98, 112)) * 100,
        Math.round(size * scale * between(57, 65)),
      ]);
    for (const [item, base] of Object.entries(costs)) {
      budgets.push([Number(month.replace('-', '')), item, Math.round((base * scale) / 100) * 100]);
      if (month < '2026-12') expenses.push([`${month}-01`, item, round(base * scale * between(0.88, 1.12))]);
    }
  }
  return { targets, budgets, expenses };
}

export function financeTables(waybills: Waybill[]) {
  const invoices = createInvoices(waybills);
  const { targets, budgets, expenses } = planRows();
  return {
    t_invoice: table(
      '月结发票',
      `*invoice_id integer | shipper_id integer | bill_month text 账单月 | invoice_date date 开票日 | due_date date 到期日
      | amount decimal 元 | status integer 1未收款 2已收款 9作废`,
      invoices.map(({ id, shipper, month, issued, due, amount, voided, paid }) => [
        id,
        shipper,
        month,
        date(issued),
        date(due),
        amount,
        voided ? 9 : paid < today ? 2 : 1,
      ]),
    ),
    t_receipt: table(
      '回款流水',
      'invoice_id integer | shipper_id integer | pay_dt integer yyyymmdd | method text | amount_fen bigint 分',
      invoices
        .filter(({ voided, paid }) => !voided && paid < today)
        .map(({ id, shipper, paid, method, amount }) => [
          id,
          shipper,
          dateNumber(paid),
          method,
          Math.round(amount * 100),
        ]),
    ),
    dws_ar_month_end: table(
      '月末应收快照，每张未收发票一行',
      'snap_date date | invoice_id integer | shipper_id integer | aging text 账龄 | balance decimal 元 | overdue decimal 其中逾期（元）',
      receivableRows(invoices),
    ),
    t_hub_target: table(
      '分拨月度目标',
      '*month text 如2026-11 | *hub_id integer | revenue_target decimal 元 | waybill_target integer',
      targets,
    ),
    t_expense_budget: table('费用月度预算', 'ym integer 如202611 | item text 科目 | budget decimal 元', budgets),
    dws_expense_month: table(
      '费用月度实际，关账后才有',
      'month_start text 如2026-11-01 | item text 科目 | amount decimal 元',
      expenses,
    ),
  };
}
