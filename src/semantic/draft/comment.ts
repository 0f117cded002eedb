import type { Column } from '../../datasources/schema.js';

const phrase = /^(?:[A-Z]{2,4})?\p{Script=Han}{2,8}(?!\p{L})/u;
const code = /(-?\d+|[A-Za-z_]+) ?(?:->|=>|[=:.、-]|代表|表示|为)? ?(\p{Script=Han}{1,8})(?!\p{L})/gu;

/** The short Chinese phrase that a comment opens with, or gives after its English: "订单金额（元），…", "Amount / 金额". */
export function chineseIn(comment: string | undefined): string | undefined {
  const text = (comment ?? '').normalize('NFKC').replace(/^\s*(?:[A-Za-z][A-Za-z _]*[/|(-]\s*|[【[])?/, '');
  const name = phrase.exec(text)?.[0].replace(/^(?:存储|存放|用于记录|记录(?=.{2,}的))/, '');
  // 订单的金额 is 订单金额, but 已支付的订单 are only some.
  const joined = name?.replace(/^((?![已未待被])..)的(?=..)/, '$1');
  return joined && joined.length > 1 && !joined.includes('的') ? joined : undefined;
}

/** The words for a column's stored codes, where its comment lists them: "状态：1=待支付，2=已支付". */
export function codesIn({ comment = '', type }: Column): ReadonlyMap<string, string> {
  const text = comment.normalize('NFKC');
  const pairs = Array.from(text.matchAll(code), ([, key = '', word = '']): [string, string] => [
    type === 'number' ? String(Number(key)) : key,
    word,
  ]);
  const codes = new Map(pairs);
  // A code left over shows that the words stand before theirs, or that the numbers are a range.
  const isWhole = !/[\dA-Za-z]/.test(text.replace(code, '').replace(/^[^:(,\s]*\p{Script=Han}/u, ''));
  // Codes begin low, as the figures in 近30天销量，含7天退货 do not.
  const beginsLow = !(Math.min(...[...codes.keys()].map(Number)) > 1) || /\d ?[=:-]/.test(text);
  const isList =
    codes.size > 1 && beginsLow && codes.size === pairs.length && new Set(codes.values()).size === codes.size;
  return isWhole && isList && !codes.has('NaN') && (type === 'number' || type === 'text') ? codes : new Map();
}
