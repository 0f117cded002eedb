import type { Column } from '../../../sql/schema.js';

const chinesePhrasePattern = /^(?:[A-Z]{2,4})?\p{Script=Han}{2,8}(?!\p{L})/u;
/** A unit, or a remark on when the column is filled. */
const remarkPattern = /为空|空为|^[仅含不如按已]|^(毫?秒|时间戳|[万千]元|小数|单位|[折税][前后]$)|时间戳$|.或./;
const codeLabelPattern = /(-?\d+|[A-Za-z_]+) ?(?:->|=>|[=:.、-]|代表|表示|为)? ?(\p{Script=Han}{1,8})(?!\p{L})/gu;

/** The short Chinese phrase that a comment opens with, or gives after its English: "订单金额（元），…", "Amount / 金额". */
export function extractChineseName(comment: string | undefined, values: readonly string[] = []): string | undefined {
  const text = (comment ?? '').normalize('NFKC').replace(/^\s*(?:[A-Za-z][A-Za-z _]*[/|(-]\s*|[【[])?/, '');
  const name = chinesePhrasePattern.exec(text)?.[0].replace(/^(?:存储|存放|用于记录|记录(?=.{2,}的))/, '');
  // 订单的金额 (order amount) shortens to 订单金额, but 已支付的订单 (paid orders) names only a subset and is rejected.
  const joined = name?.replace(/^((?![已未待被])..)的(?=..)/, '$1');
  // A comment such as 线上/线下 lists the column's values.
  if (joined && values.includes(joined)) return undefined;
  return joined && joined.length > 1 && !joined.includes('的') && !remarkPattern.test(joined) ? joined : undefined;
}

/** The words for a column's stored codes, where its comment lists them: "状态：1=待支付，2=已支付". */
export function parseCodeLabels(
  { comment = '', type }: Column,
  values: readonly string[] = [],
): ReadonlyMap<string, string> {
  const text = comment.normalize('NFKC');
  if (!/\p{Script=Han}/u.test(text)) return parseEnglishCodeLabels(text, type);
  const pairs = Array.from(text.matchAll(codeLabelPattern), ([, key = '', word = '']): [string, string] => [
    type === 'number' ? String(Number(key)) : key,
    word,
  ]);
  const codes = new Map(pairs);
  // A leftover code means that the labels come before their codes, or that the numbers are a range.
  const isFullyParsed = !/[\dA-Za-z]/.test(text.replace(codeLabelPattern, '').replace(/^[^:(,\s]*\p{Script=Han}/u, ''));
  // The numbers in 近30天销量，含7天退货 are no codes: they start high, have no sign after them, and are not the column's values.
  const areCodes =
    !(Math.min(...[...codes.keys()].map(Number)) > 1) ||
    /\d ?[=:-]/.test(text) ||
    (values.length > 0 && values.every((value) => codes.has(value)));
  const isList =
    codes.size > 1 && areCodes && codes.size === pairs.length && new Set(codes.values()).size === codes.size;
  return isFullyParsed && isList && !codes.has('NaN') && (type === 'number' || type === 'text') ? codes : new Map();
}

/** "Status: 1 = paid, 2 = cancelled". Without a sign between them, a code cannot be told from a word. */
function parseEnglishCodeLabels(text: string, type: Column['type']): ReadonlyMap<string, string> {
  const pairs = Array.from(
    text.matchAll(/(?<=^|[\s(,;:])(-?\d+|[A-Z]{1,3}) ?(?:=>?|->|:|-) ?([A-Za-z][A-Za-z _]*?)(?= *(?:[,;.)]|$|\d))/g),
    ([, code = '', word = '']): [string, string] => [code, word],
  );
  const codes = new Map(pairs);
  const isList = codes.size > 1 && new Set(codes.values()).size === pairs.length;
  const fitsType = type === 'text' || (type === 'number' && pairs.every(([code]) => /\d/.test(code)));
  return isList && fitsType ? codes : new Map();
}
