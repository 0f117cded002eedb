// Invoices and what follows from them. Finance loads overnight, so these end yesterday.
import type { Warehouse } from '../warehouse.js';
import type { Visit } from './bookings.js';
import { insurers, items } from './catalogue.js';
import type { Chance } from './chance.js';
import { dateKey, dateOf, epochSeconds, monthOf, today } from './days.js';

type Invoice = ReturnType<typeof bill> & { readonly id: number };

const total = (amounts: readonly number[]) => amounts.reduce((sum, amount) => sum + amount, 0);
const dateIfPast = (day: number) => (day < today ? dateOf(day) : null);

function bill(visit: Visit, chance: Chance) {
  const isSummerRush = monthOf(visit.day) === '2026-07';
  const menu = items
    .filter(({ dept }) => dept === visit.patient.dept)
    .map((item) => ({ ...item, weight: item.weight * (isSummerRush && item.category === '屈光手术' ? 4.5 : 1) }));
  const percent = chance.oneOf([100, 100, 100, 95, 90, 85]);
  const lines = [...new Set(chance.times(1.35).map(() => chance.weighted(menu)))].map((item) => {
    const quantity = item.name === '树脂补牙' || item.category === '种植' ? chance.oneOf([1, 1, 1, 2]) : 1;
    return { item, quantity, gross: item.yuan * quantity * 100, net: item.yuan * quantity * percent };
  });
  const net = total(lines.map((line) => line.net));
  const isVoid = chance.odds(0.02);
  const covered = !isVoid && net < 1_300_000 && chance.odds(0.2) ? Math.round(net * 0.006) * 100 : 0;
  return { visit, lines, net, covered, isVoid, gross: total(lines.map((line) => line.gross)) };
}

/** Large bills are often paid half now and half later, and a few second halves never come. */
function instalments(invoice: Invoice, chance: Chance) {
  const [owed, { day }] = [invoice.net - invoice.covered, invoice.visit];
  if (owed < 700_000 || chance.odds(0.6)) return [{ invoice, day, fen: owed }];
  const deposit = Math.round(owed / 200) * 100;
  const later = day + (chance.odds(0.05) ? 999 : chance.int(14, 75));
  return [
    { invoice, day, fen: deposit },
    { invoice, day: later, fen: owed - deposit },
  ];
}

function refundRows(invoices: readonly Invoice[], chance: Chance) {
  return invoices
    .flatMap(({ id, visit, net, covered, lines }) => {
      const day = visit.day + chance.int(1, 25);
      const isDropOut = monthOf(day) === '2026-05' && lines.some(({ item }) => item.category === '正畸');
      if (!chance.odds(isDropOut ? 0.75 : 0.03) || day >= today) return [];
      const reason = isDropOut ? '中止治疗' : chance.oneOf(['效果不满意', '重复收费', '方案变更', '中止治疗']);
      const state = today - day < 4 ? 'PENDING' : chance.odds(0.1) ? 'REJECTED' : 'DONE';
      const yuan = Math.round(((net - covered) * chance.int(3, 5)) / 1000);
      return [[id, dateOf(day - 1), state === 'DONE' ? dateOf(day) : null, yuan, reason, state]];
    })
    .map((row, at) => [`RF${7001 + at}`, ...row]);
}

function claimRows(invoices: readonly Invoice[], chance: Chance) {
  return invoices
    .filter(({ covered }) => covered > 0)
    .map(({ id, visit: { day }, covered }, at) => {
      const payer = chance.weighted(insurers);
      const isRejected = chance.odds(payer.id === 2 && monthOf(day) === '2026-09' ? 0.7 : 0.07);
      const closed = dateIfPast(day + payer.daysToPay + chance.int(-12, chance.odds(0.08) ? 150 : 15));
      const status = closed === null ? 'S' : isRejected ? 'R' : 'P';
      const reason = status === 'R' ? chance.oneOf(['材料不全', '不在保障范围', '超出限额']) : null;
      const yuan = covered / 100;
      return [`CL${30_001 + at}`, id, payer.id, dateOf(day), closed, yuan, status === 'P' ? yuan : 0, status, reason];
    });
}

export function billingTables(visits: readonly Visit[], chance: Chance): Warehouse {
  const invoices = visits
    .filter(({ day, isFirst }) => day < today && chance.odds(isFirst ? 0.82 : 0.93))
    .map((visit, at) => ({ ...bill(visit, chance), id: at + 1 }));
  const valid = invoices.filter(({ isVoid }) => !isVoid);
  const payments = valid.flatMap((invoice) => instalments(invoice, chance));
  const lastPayment = new Map(payments.map((payment) => [payment.invoice.id, payment]));
  return {
    fin_invoice: {
      comment: '账单，金额单位分，T+1',
      columns: {
        inv_id: ['integer'],
        inv_no: ['text'],
        visit_id: ['integer'],
        bill_dt: ['integer'],
        gross_amt: ['bigint', '原价'],
        disc_amt: ['bigint'],
        net_amt: ['bigint', '折后应收，含保险承担'],
        ins_amt: ['bigint'],
        deferred_amt: ['bigint', '患者分期尾款'],
        cleared_on: ['date', '患者付清日期'],
        inv_status: ['integer', '1 已结清，2 欠费，9 作废'],
      },
      key: ['inv_id'],
      indexes: [['bill_dt'], ['visit_id']],
      rows: invoices.map(({ id, visit, gross, net, covered, isVoid }) => {
        const last = lastPayment.get(id);
        const cleared = last ? dateIfPast(last.day) : null;
        const deferred = last && last.day > visit.day ? last.fen : 0;
        const amounts = [gross, gross - net, net, covered, deferred];
        return [
          id,
          `B${600_000 + id}`,
          visit.id,
          dateKey(visit.day),
          ...amounts,
          cleared,
          isVoid ? 9 : cleared ? 1 : 2,
        ];
      }),
    },
    his_treatment_line: {
      columns: {
        line_id: ['integer'],
        bill_id: ['integer'],
        item_code: ['text'],
        qty: ['integer'],
        amount_cent: ['bigint', '折后'],
      },
      key: ['line_id'],
      indexes: [['bill_id']],
      rows: invoices
        .flatMap(({ id, lines }) => lines.map(({ item, quantity, net }) => [id, item.code, quantity, net]))
        .map((row, at) => [at + 1, ...row]),
    },
    fin_payment: {
      comment: '患者收款流水',
      columns: {
        id: ['integer'],
        inv_id: ['integer'],
        paid_ts: ['bigint'],
        pay_fen: ['bigint'],
        pay_way: ['text'],
        ok: ['integer', '0 支付失败'],
      },
      key: ['id'],
      indexes: [['paid_ts']],
      rows: payments
        .filter(({ day }) => day < today)
        .flatMap(({ invoice, day, fen }) =>
          (chance.odds(0.02) ? [0, 1] : [1]).map((ok) => [
            invoice.id,
            epochSeconds(day, invoice.visit.minute + 60 + ok),
            fen,
            chance.oneOf(['WX', 'WX', 'WX', 'WX', 'ALI', 'ALI', 'ALI', 'POS', 'POS', 'CASH']),
            ok,
          ]),
        )
        .map((row, at) => [at + 1, ...row]),
    },
    fin_refund: {
      columns: {
        refund_no: ['text'],
        invoice_id: ['integer'],
        apply_date: ['date'],
        refund_date: ['date'],
        refund_amt: ['decimal', '元'],
        reason: ['text'],
        state: ['text'],
      },
      key: ['refund_no'],
      rows: refundRows(valid, chance),
    },
    ins_claim: {
      comment: '保险直付理赔',
      columns: {
        claim_no: ['text'],
        inv_id: ['integer'],
        payer_id: ['integer'],
        submit_date: ['date'],
        close_date: ['date', '回款或拒赔日期'],
        claim_amt: ['decimal', '元'],
        paid_amt: ['decimal'],
        sts: ['text', 'S 待回款，P 已回款，R 拒赔'],
        deny_reason: ['text'],
      },
      key: ['claim_no'],
      rows: claimRows(valid, chance),
    },
  };
}
