import { numberRole } from '../column-role.js';
import type { Profile } from './profile.js';
import { type Field, isCalled } from './subject.js';

/** What a number's name says it is. Only names that are sure count: a column that fits nothing gets no metric. */
export type Measure = 'money' | 'quantity' | 'level' | 'price' | 'trait';

const unitEnding = / (in )?(cents?|fen|usd|cny|rmb|eur|gbp)$/;
const money =
  /\b(amount|amt|total|subtotal|revenue|sales|gmv|profit|income|tax|fee|commission|spend|spent|freight|price|cost)$|(额|收入|利润|价|费|税|佣金|款)$/;
const level = /\b(balance|stock|on hand|inventory)\b|余额|库存/;
/** In a database a bare `cost` is as often that of one unit. */
const price = /(?<!total )\b(price|cost)$|^cost of |\bunit amount$|(单价|价格|售价|成本)$/;
const trait = /\b(rating|score|age|duration|length|weight|height|capacity)\b|(评分|得分|年龄|时长|重量)$/;
/** A rule, an aim or a figure that is already worked out. Neither its sum nor its mean means what it seems to. */
const derived =
  /\b(min|max|minimum|maximum|avg|average|mean|median|limit|threshold|target|quota|per|cumulative|running|ytd|mtd|lifetime|remaining|before|after|old|prev|previous|last|first|default|reorder|share|rate|ratio|pct|percent\w*|unique|distinct)\b|限|最|均|累计|目标|剩余|率|比/;

export function measureOf({ column, words, chinese, codes }: Field): Measure | undefined {
  const names = [words.replace(unitEnding, ''), chinese ?? []].flat();
  const says = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const roles = names.map((name) => numberRole({ ...column, name }));
  if (column.type !== 'number' || (codes.size > 0 && !says(trait)) || says(derived) || roles.includes('label'))
    return undefined;
  if (says(level)) return 'level';
  if (says(price)) return 'price';
  if (roles.includes('amount') && !roles.includes('reading') && !says(/\b(is|has|paid)$/))
    return says(money) ? 'money' : 'quantity';
  return says(trait) ? 'trait' : undefined;
}

export function isInCents({ words, column }: Field): boolean {
  return (
    /\b(cents?|fen)$/.test(words) ||
    /\bin (cents|fen)\b|[（(:：为位]\s*分(?!\p{Script=Han})/iu.test(column.comment ?? '')
  );
}

/** The column that says in which currency or unit each row's numbers are. */
export function unitField({ fields }: Profile): Field | undefined {
  return fields.find(
    (field) =>
      (field.column.type === 'text' || field.codes.size > 0 || / (id|code)$/.test(field.words)) &&
      isCalled(field, /\b(currency|ccy|(?<!(business|org) )unit|uom)( code| id)?$|(币种|货币|单位)$/),
  );
}
