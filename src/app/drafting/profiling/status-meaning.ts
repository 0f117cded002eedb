import { hasNameMatching, type SampledTable } from './sampled-table.js';

export const tradeTablePattern =
  /\b(order|sale|invoice|payment|refund|recharge|transaction|txn|trade|bill|booking|receipt)\b|订单|销售|支付|退款|充值|交易|账单/;
const voidStatusPattern =
  /cancel|void|fail|draft|invalid|deleted|rejected|取消|作废|失败|草稿|无效|删除|撤销|驳回|拒绝/i;
const unpaidStatusPattern = /^(unpaid|pending( payment)?|awaiting payment|expired|[未待](支付|付款)|(已|交易)?关闭)$/i;
const settledStatusPattern =
  /^(paid|completed?|done|finished|success(ful)?|succeeded|shipped|delivered|received|fulfilled|settled)$|^已(支付|付款|完成|完结|发货|收货|签收|送达|结算|回款|收款|入库)(?!.*退)|^待(发货|收货|评价)$|^(配送|运输)中$|^(支付|交易|退款)?成功$|^完成$/i;
const invoiceTablePattern = /\b(invoice|bill)$|(账单|发票)$/;
/** How much of a debt is paid: a word for paying or owing, after one for how far it has come. */
const debtStatusPattern =
  /^((un|not |part(ial)?(ly)? |fully )?(paid|settled)|(over|past )?due|open|outstanding)$|^(已|未|待|部分)?(支付|[付收回]款|[付结]清|欠[费款]|逾期)$/i;

/** Rows that are `owed` are real business too, but have not been paid for in full. */
type StatusMeaning = 'valid' | 'owed' | 'void';

/** Undefined if the word does not settle it. */
export function findStatusMeaning(status: string, owner: SampledTable): StatusMeaning | undefined {
  const word = status.replaceAll('_', ' ');
  if (voidStatusPattern.test(word)) return 'void';
  // Outside trade, any word that is not void is a step of the work.
  if (!hasNameMatching(owner, tradeTablePattern)) return /\p{Script=Han}|[a-z]{4}/iu.test(word) ? 'valid' : undefined;
  // Companies differ on whether a refunded sale counts, so that is not among the settled ones.
  if (settledStatusPattern.test(word)) return 'valid';
  // An order counts once it is paid, but an invoice from the day that it is issued.
  if (hasNameMatching(owner, invoiceTablePattern)) return debtStatusPattern.test(word) ? 'owed' : undefined;
  return unpaidStatusPattern.test(word) ? 'void' : undefined;
}
